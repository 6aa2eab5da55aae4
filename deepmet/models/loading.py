"""Find a model by what the user calls it, and load it with this project's own code."""

import hashlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from safetensors import SafetensorError
from transformers import AutoTokenizer
from transformers.utils import cached_file

from configuration_deepmet import DeepMetConfig
from deepmet.errors import DeepMetError, first_line
from deepmet.models.adapters import ADAPTER_FILE, Adapter
from deepmet.models.encoders import Encoder, quietly
from deepmet.models.record import RECORD_FILE, Record
from modeling_deepmet import DeepMetModel, fold_place

WEIGHTS = Path(__file__).parent.parent / "weights"


def bundled_languages() -> list[str]:
    """The languages that have a model in the package."""
    return sorted(file.parent.name for file in WEIGHTS.glob(f"*/{ADAPTER_FILE}"))


@dataclass(frozen=True)
class ModelSource:
    """A model in a folder or on the Hub. Each part is read when it is first asked for.

    A repo's own code files are never run.
    """

    name: str
    place: str

    @classmethod
    def find(cls, name: str | Path | None = None, lang: str | None = None) -> ModelSource:
        """Find a folder, a Hub id or a bundled model. By default, the bundled one for `lang`."""
        known = bundled_languages()
        if name is None:
            name = lang or "en"
            if name not in known:
                raise DeepMetError(f"no model is bundled for {name!r}, only: {', '.join(known)}")
        path = Path(name).expanduser()
        if name in known:
            source = cls(f"deepmet-{name}", str(WEIGHTS / name))
        elif path.is_dir():
            source = cls(path.resolve().name, str(path.resolve()))
        elif isinstance(name, Path) or len(path.parts) != 2 or path.parent.is_dir():
            # A mistyped path is not sent to the Hub as a name.
            raise DeepMetError(f"there is no model folder {name}")
        else:
            source = cls(name, name)
        if lang not in (None, language := source.config.language):
            raise DeepMetError(f"{name} is a model for {language!r}, not for {lang!r}")
        return source

    @property
    def is_adapter(self) -> bool:
        """Whether the model is in its small form, and so needs its encoder."""
        return (Path(self.place) / ADAPTER_FILE).is_file()

    @cached_property
    def config(self) -> DeepMetConfig:
        """The model's config."""
        with self._reading():
            return DeepMetConfig.from_pretrained(self.place)

    @cached_property
    def tokenizer(self) -> Any:
        """The model's tokenizer."""
        if self.is_adapter:
            return self.encoder.tokenizer()
        with self._reading():
            config = self.config.encoder_config
            return AutoTokenizer.from_pretrained(self.place, config=config, trust_remote_code=False)

    @cached_property
    def version(self) -> str:
        """A digest of the weights files, which is the same wherever they are stored."""
        digest = hashlib.sha256()
        for entry in self.config.folds or [{"subfolder": ""}]:
            repo, place = fold_place(self.place, entry)
            weights = ADAPTER_FILE if self.is_adapter else "model.safetensors"
            with self._reading(entry), open(str(cached_file(repo, weights, **place)), "rb") as file:
                digest.update(hashlib.file_digest(file, "sha256").digest())
        return digest.hexdigest()[:12]

    def record(self) -> Record:
        """How the model was trained, as far as its repo says."""
        file = cached_file(self.place, RECORD_FILE, _raise_exceptions_for_missing_entries=False)
        return Record() if file is None else Record.load(Path(file))

    def load(self) -> Any:
        """A new copy of the model or the ensemble, in fp32."""
        if self.is_adapter:
            return self.adapter.merged_into(self.encoder, self.config)
        with self._reading():
            return DeepMetModel.from_pretrained(self.place, use_safetensors=True)

    @cached_property
    def adapter(self) -> Adapter:
        """The weights of a model in its small form."""
        return Adapter.load(Path(self.place))

    @cached_property
    def encoder(self) -> Encoder:
        """What a model in its small form is merged into."""
        return Encoder.fetch(self.adapter.encoder, self.adapter.revision)

    @contextmanager
    def _reading(self, fold: dict[str, str] | None = None) -> Iterator[None]:
        try:
            with quietly():
                yield
        except DeepMetError:
            raise
        except (OSError, ValueError, SafetensorError) as error:
            part = fold and (fold.get("repo") or fold["subfolder"])
            what = f"the fold {part} of {self.name}" if part else f"the model {self.name}"
            raise DeepMetError(f"cannot load {what}: {first_line(error)}") from error
