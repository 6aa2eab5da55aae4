"""Find a model by what the user calls it, and load it with this project's own code."""

import hashlib
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import torch
from safetensors import SafetensorError
from transformers import AutoTokenizer
from transformers.utils import cached_file

from configuration_deepmet import DeepMetConfig
from deepmet.errors import DeepMetError, first_line
from deepmet.models.adapters import ADAPTER_FILE, load_adapter
from deepmet.models.encoders import quietly
from deepmet.models.record import RECORD_FILE, Record
from modeling_deepmet import DeepMetModel
from pipeline_deepmet import MetaphorDetectionPipeline

WEIGHTS = Path(__file__).parent.parent / "weights"
PRECISIONS = {"fp32": torch.float32, "bf16": torch.bfloat16}
TASK = "metaphor-detection"


def bundled_languages() -> list[str]:
    """The languages that have a model in the package."""
    return sorted(file.parent.name for file in WEIGHTS.glob(f"*/{ADAPTER_FILE}"))


def locate(name: str | Path) -> str:
    """A folder or a Hub id, for a bundled model's language, a folder or a Hub id."""
    if isinstance(name, str) and name in bundled_languages():
        return str(WEIGHTS / name)
    path = Path(name).expanduser()
    if path.is_dir():
        return str(path)
    # A mistyped path is not sent to the Hub as a name.
    if isinstance(name, Path) or len(path.parts) != 2 or path.parent.is_dir():
        raise DeepMetError(f"there is no model folder {name}")
    return name


@dataclass(frozen=True)
class LoadedModel:
    """A single model or an ensemble, with its tokenizer and the folder or Hub id it came from."""

    model: Any
    tokenizer: Any
    source: str

    @classmethod
    def load(cls, name: str | Path) -> "LoadedModel":
        """Load a model. A repo's own code files are never run."""
        source = locate(name)
        if (Path(source) / ADAPTER_FILE).is_file():
            return cls(*load_adapter(Path(source)), source)
        try:
            with quietly():
                config = DeepMetConfig.from_pretrained(source)
                model = DeepMetModel.from_pretrained(source, config=config, use_safetensors=True)
                tokenizer = AutoTokenizer.from_pretrained(
                    source, config=config.encoder_config, trust_remote_code=False
                )
        except (OSError, ValueError, SafetensorError) as error:
            raise DeepMetError(f"cannot load the model {name}: {first_line(error)}") from error
        return cls(model, tokenizer, source)

    @classmethod
    def choose(cls, name: str | Path | None, lang: str | None) -> "LoadedModel":
        """Load the named model, or else the bundled one for a language, English by default."""
        if name is None:
            name = lang or "en"
            if name not in (known := bundled_languages()):
                raise DeepMetError(
                    f"no model is bundled for {name!r}, only for: {', '.join(known)}"
                )
        loaded = cls.load(name)
        if lang not in (None, language := loaded.model.config.language):
            raise DeepMetError(f"{name} is a model for {language!r}, not for {lang!r}")
        return loaded

    def record(self) -> Record:
        """How the model was trained, as far as its repo says."""
        file = cached_file(self.source, RECORD_FILE, _raise_exceptions_for_missing_entries=False)
        return Record() if file is None else Record.load(Path(file))

    def fingerprint(self) -> str:
        """A digest of the weights, which tells models apart wherever they are stored."""
        digest = hashlib.sha256()
        for parameter in self.model.parameters():
            digest.update(parameter.detach().cpu().contiguous().view(torch.uint8).numpy().data)
        return digest.hexdigest()[:16]

    def pipeline(self, precision: str = "fp32", device: Any = None) -> MetaphorDetectionPipeline:
        """A pipeline around the model, on a GPU if there is one."""
        if precision not in PRECISIONS:
            raise DeepMetError(f"precision must be {' or '.join(PRECISIONS)}, not {precision!r}")
        model = self.model.to(PRECISIONS[precision])
        return MetaphorDetectionPipeline(model, self.tokenizer, task=TASK, device=device)
