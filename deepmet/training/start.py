"""What training starts from: a pretrained encoder, or a trained DeepMet model."""

import copy
from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

import pandas as pd

from configuration_deepmet import DeepMetConfig
from deepmet.corpora.passages import to_passages
from deepmet.corpora.store import CorpusInfo
from deepmet.errors import DeepMetError
from deepmet.models.adapters import Adapter
from deepmet.models.encoders import Encoder
from deepmet.models.loading import ModelSource
from deepmet.models.record import Record
from deepmet.training.arguments import ModelArguments, ReadingArguments, RunArguments
from deepmet.training.reshaping import ask_shape, shape, write_reshaped
from modeling_deepmet import DeepMetModel
from processing_deepmet import scripts_of

# A script counts as trained on when this share of the labelled words is in it.
SCRIPT_SHARE = 0.01


@dataclass(frozen=True)
class Start:
    """The starting weights, the config and tokenizer to go with them, and their history."""

    source: Encoder | ModelSource
    config: DeepMetConfig
    tokenizer: Any
    record: Record

    @classmethod
    def choose(
        cls,
        args: ModelArguments,
        reading: ReadingArguments,
        triples: pd.DataFrame,
        corpora: Sequence[CorpusInfo],
    ) -> Start:
        """Follow the options, for training on these triples. The first corpus sets the language."""
        info = corpora[0]
        if args.from_model is not None:
            languages = [corpus.language for corpus in corpora]
            return cls._from_model(args, reading, _trained_scripts(triples), languages)
        if reading.reading == "query" and not info.spacy_model:
            raise DeepMetError("the query reading needs spaCy's tags, so it is for English only")
        encoder = Encoder.fetch(args.encoder, args.encoder_revision)
        config = DeepMetConfig(
            encoder.config(args.num_layers),
            fgpos_labels=sorted(set(triples["fgpos"])),
            language=info.language,
            spacy_model=info.spacy_model,
            scripts=sorted(_trained_scripts(triples)),
            **asdict(reading),
        )
        # Names, not paths: the settings go into model cards.
        name = encoder.name if encoder.revision else encoder.folder.resolve().name
        settings = {"encoder": name, "encoder_revision": encoder.revision, **asdict(reading)}
        settings["num_layers"] = args.num_layers
        record = Record(base_model=name if encoder.revision else None, settings=settings)
        return cls(encoder, config, encoder.tokenizer(), record)

    @classmethod
    def _from_model(
        cls,
        args: ModelArguments,
        reading: ReadingArguments,
        scripts: set[str],
        languages: list[str],
    ) -> Start:
        source = ModelSource.find(str(args.from_model))
        config = copy.deepcopy(source.config)
        if config.folds:
            raise DeepMetError(
                f"{args.from_model} is an ensemble: start from one fold, or merge them"
            )
        language = languages[0]
        # The query reading needs spaCy's tags, which only its own language has.
        if config.language not in (languages if config.reading == "passage" else [language]):
            raise DeepMetError(
                f"{args.from_model} is a model for {config.language!r}, and the corpus is in "
                f"{language!r}: choose another --from_model, or preprocess with another --lang"
            )
        if args.encoder != ModelArguments.encoder or args.encoder_revision:
            raise DeepMetError(
                "--from_model brings its own encoder: leave the encoder's options out"
            )
        for key, value in asdict(reading).items():
            if value not in (getattr(ReadingArguments, key), getattr(config, key)):
                raise DeepMetError(f"--{key} cannot change when training goes on from a model")
        ask_shape(config, source, args)
        config.language, config.scripts = language, sorted({*config.scripts, *scripts})
        before = source.record()
        settings = {
            "from_model": f"{source.name} ({source.version})",
            "num_layers": args.num_layers,
            "feed_forward_size": args.feed_forward_size,
            "from_rank": args.from_rank,
        }
        record = Record("", before.base_model, before.corpora, settings)
        return cls(source, config, source.tokenizer, record)

    def reshaped(
        self, rank: int | None, triples: pd.DataFrame, folder: Path, args: RunArguments
    ) -> Start:
        """Start from a model of the shape asked for. The folder keeps it for folds and resumes."""
        if isinstance(self.source, Encoder):
            return self
        if shape(self.source.config) == shape(self.config) and not rank:
            return self
        if not folder.exists():
            write_reshaped(self.source, self.config, rank, to_passages(triples), folder, args)
        return replace(self, source=ModelSource.find(folder))

    def new_model(self) -> DeepMetModel:
        """A fresh copy of the starting weights."""
        if isinstance(self.source, Encoder):
            return self.source.with_heads(copy.deepcopy(self.config))
        model: DeepMetModel = self.source.load()
        changed = ("run_id", "language", "scripts")
        model.config.update({key: getattr(self.config, key) for key in changed})
        return model

    def small_form(self, weights: dict[str, Any], scale: float) -> Adapter | None:
        """Trained LoRA matrices as an adapter of the encoder, if the start is one or the other."""
        if isinstance(self.source, Encoder):
            return Adapter(weights, scale, self.source.name, self.source.revision)
        if not self.source.is_adapter:
            return None
        earlier = self.source.adapter
        return Adapter(weights, scale, earlier.encoder, earlier.revision).after(earlier)


def _trained_scripts(triples: pd.DataFrame) -> set[str]:
    words = triples.loc[triples["truth"] >= 0, "query"]
    counts = Counter(script for word in words for script in scripts_of(word))
    return {script for script, count in counts.items() if count >= SCRIPT_SHARE * len(words)}
