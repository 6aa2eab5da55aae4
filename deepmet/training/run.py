"""One run of `train.py`: its data, the model that it starts from, and the training of a model."""

import copy
import hashlib
import math
import shutil
from collections import Counter
from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from transformers import set_seed

from configuration_deepmet import DeepMetConfig
from deepmet.corpora.annotations import NO_TRACK, UNLABELLED
from deepmet.corpora.passages import TRACKS, assign_folds
from deepmet.corpora.store import Corpus
from deepmet.errors import DeepMetError, notify
from deepmet.evaluation.metrics import choose_alpha
from deepmet.evaluation.results import track_results
from deepmet.files import staged
from deepmet.models.adapters import save_adapter
from deepmet.models.encoders import Encoder, quietly
from deepmet.models.record import Record
from deepmet.training import lora
from deepmet.training.arguments import DataArguments, ModelArguments, ReadingArguments, RunArguments
from deepmet.training.examples import Examples, RedrawnExamples
from deepmet.training.run_folder import RunFolder
from deepmet.training.trainer import DeepMetTrainer
from processing_deepmet import DeepMetProcessor, PassageProcessor, scripts_of

TRAINER_SETTINGS = """learning_rate num_train_epochs max_steps per_device_train_batch_size
    gradient_accumulation_steps warmup_steps weight_decay max_grad_norm lr_scheduler_type
    adam_beta1 adam_beta2 adam_epsilon seed""".split()
# A script counts as trained on when this share of the labelled words is in it.
SCRIPT_SHARE = 0.01


class Run:
    """Everything that the folds of a run share."""

    def __init__(
        self,
        start: ModelArguments,
        reading: ReadingArguments,
        data: DataArguments,
        args: RunArguments,
    ) -> None:
        self.start, self.data, self.args = start, data, args
        self.folder = RunFolder(Path(args.output_dir))
        self.corpus = Corpus.load(data.corpus)
        self.triples = self._weighted(self.corpus.triples("train"))
        self.fold_of = assign_folds(self.triples, data.num_folds, args.seed)

        self.encoder = Encoder.fetch(start.encoder, start.encoder_revision)
        self.tokenizer = self.encoder.tokenizer()
        self.config = DeepMetConfig(
            self.encoder.config(start.num_layers),
            fgpos_labels=sorted(set(self.triples["fgpos"])),
            language=self.corpus.info.language,
            spacy_model=self.corpus.info.spacy_model,
            scripts=_trained_scripts(self.triples),
            **asdict(reading),
        )
        self.processor = DeepMetProcessor.for_reading(self.config, self.tokenizer)

        # Names and digests, not paths: the settings go into model cards.
        self.settings = {
            **asdict(start),
            "encoder": self.encoder.name if self.encoder.revision else self.encoder.folder.name,
            "encoder_revision": self.encoder.revision,
            **asdict(reading),
            **{key: value for key, value in asdict(data).items() if key != "folds"},
            "corpus": f"{self.corpus.info.name} ({_digest(self.corpus.triples('train'))})",
            **{key: getattr(args, key) for key in TRAINER_SETTINGS},
            "processes": args.world_size,
        }
        with args.main_process_first(local=False):
            self.config.run_id = self.folder.claim(self.settings)

    def record(self, summary: str) -> Record:
        """A record of a model of this run, without results yet."""
        about = {key: getattr(self.corpus.info, key) for key in ("name", "credit", "terms")}
        base_model = self.encoder.name if self.encoder.revision else None
        return Record(summary, base_model, [about], self.settings)

    def train_fold(self, fold: int) -> None:
        """Train on all folds but one, and take the best epoch and α from that one."""
        name, held_out = f"fold-{fold}", self.fold_of == fold
        model, scored = self.fit(name, self.triples[~held_out], self.triples[held_out])
        if self.args.should_save:
            self.folder.save_predictions(name, scored)
            alpha = choose_alpha(scored["score"], scored["label"])
            record = self.record(f"Fold {fold} of a {self.data.num_folds}-fold cross-validation.")
            record.results = track_results(scored, alpha, self.corpus.info.name, "validation")
            self.save(name, model, alpha, record)

    def fit(
        self, name: str, training: pd.DataFrame, validation: pd.DataFrame
    ) -> tuple[Any, pd.DataFrame]:
        """Train a model. Return it at its best epoch, with its scores for the validation targets."""
        # Every fold starts from the same weights, so that folds can be merged afterwards.
        set_seed(self.args.seed)
        model = self.encoder.with_heads(copy.deepcopy(self.config))
        if self.start.lora_rank:
            model = lora.add_lora(model, self.start.lora_rank)
        args = copy.copy(self.args)
        args.output_dir, args.push_to_hub = str(self.folder.checkpoints(name)), False
        args.seed += int(hashlib.sha256(name.encode()).hexdigest()[:4], 16)
        if isinstance(self.processor, PassageProcessor):
            epochs = math.ceil(args.num_train_epochs)
            examples: Examples = RedrawnExamples(
                training, self.processor, self.data, epochs, args.seed
            )
        else:
            examples = Examples(training, self.processor)
        if not len(examples):
            raise DeepMetError(f"{name} has no labelled word to train on")
        if args.should_save:
            precision = "bf16" if args.bf16 else "fp16" if args.fp16 else "fp32"
            notify(f"Training {name} on {len(examples):,} rows ({args.device.type}, {precision})")
        trainer = DeepMetTrainer(model, args, examples, validation)
        scored = trainer.fit()
        return trainer.accelerator.unwrap_model(model, keep_fp32_wrapper=False), scored

    def save(self, name: str, model: Any, alpha: float, record: Record) -> None:
        """Write a trained model, which marks it as finished, and drop its checkpoints."""
        model.config.alpha = alpha
        if self.start.lora_rank:
            adapter = self.folder.adapter(name)
            save_adapter(adapter, lora.lora_weights(model), lora.SCALE, self.encoder)
            model.config.save_pretrained(adapter)
            record.save(adapter)
            model = model.merge_and_unload()
        with staged(self.folder.model(name)) as draft, quietly():
            model.save_pretrained(draft)
            self.tokenizer.save_pretrained(draft)
            record.save(draft)
        shutil.rmtree(self.folder.checkpoints(name), ignore_errors=True)

    def _weighted(self, triples: pd.DataFrame) -> pd.DataFrame:
        """Add what the loss needs: each word's `truth` and `weight`."""
        truth = triples["label"].astype(float)
        if self.data.targets_only in TRACKS:
            off_track = ~triples["track"].isin(TRACKS[self.data.targets_only])
            truth[off_track] = UNLABELLED
            triples = triples.assign(track=triples["track"].mask(off_track, NO_TRACK))
        weight = np.where(triples["track"] == NO_TRACK, 1.0, self.data.target_weight)
        return triples.assign(truth=truth, weight=weight)


def _digest(triples: pd.DataFrame) -> str:
    columns = triples[["id", "block", "sentence", "start", "end", "fgpos", "track", "label"]]
    return hashlib.sha256(columns.to_csv(index=False, lineterminator="\n").encode()).hexdigest()[
        :12
    ]


def _trained_scripts(triples: pd.DataFrame) -> list[str]:
    words = triples.loc[triples["truth"] >= 0, "query"]
    counts = Counter(script for word in words for script in scripts_of(word))
    return sorted(script for script, count in counts.items() if count >= SCRIPT_SHARE * len(words))
