"""Fetch a pretrained encoder, and put new heads on it."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import torch
from huggingface_hub import hf_hub_download
from huggingface_hub.errors import EntryNotFoundError
from safetensors import SafetensorError
from transformers import AutoConfig, AutoModel, AutoTokenizer
from transformers.utils import logging

from configuration_deepmet import DeepMetConfig
from deepmet.errors import DeepMetError, first_line
from modeling_deepmet import DeepMetModel


@contextmanager
def quietly() -> Iterator[None]:
    """Hide the bars and reports of transformers, which lists every layer that is cut off."""
    verbosity, bars = logging.get_verbosity(), logging.is_progress_bar_enabled()
    logging.set_verbosity_error()
    logging.disable_progress_bar()
    try:
        yield
    finally:
        logging.set_verbosity(verbosity)
        if bars:
            logging.enable_progress_bar()


@dataclass(frozen=True)
class Encoder:
    """An encoder's name, its commit if it is from the Hub, and the folder that holds its files."""

    name: str
    revision: str | None
    folder: Path

    @classmethod
    def fetch(cls, name: str, revision: str | None = None) -> Encoder:
        """Find a folder, or download from the Hub. A cached commit needs no network."""
        if Path(name).is_dir():
            return cls(str(Path(name).resolve()), None, Path(name))
        try:
            folder = Path(hf_hub_download(name, "config.json", revision=revision)).parent
            for file in ("model.safetensors", "tokenizer.json"):
                hf_hub_download(name, file, revision=folder.name)
            with suppress(EntryNotFoundError):
                hf_hub_download(name, "tokenizer_config.json", revision=folder.name)
        except Exception as error:  # The Hub client lets its HTTP library's errors through.
            raise DeepMetError(
                f"the encoder {name} is no folder, and cannot be downloaded: {first_line(error)}"
            ) from error
        return cls(name, folder.name, folder)

    def tokenizer(self) -> Any:
        """The encoder's tokenizer."""
        return AutoTokenizer.from_pretrained(self.folder)

    def config(self, layers: int | None = None) -> Any:
        """The encoder's config, cut to its first layers."""
        config = AutoConfig.from_pretrained(self.folder)
        if layers is not None:
            if not 1 <= layers <= config.num_hidden_layers:
                raise DeepMetError(
                    f"{self.name} has {config.num_hidden_layers} layers, not {layers}"
                )
            config.num_hidden_layers = layers
        config.name_or_path = ""
        return config

    def with_heads(self, config: DeepMetConfig) -> DeepMetModel:
        """A model with this encoder's weights, and heads drawn from torch's random state."""
        try:
            with quietly():
                encoder, report = AutoModel.from_pretrained(
                    self.folder,
                    config=config.encoder_config,
                    add_pooling_layer=False,
                    use_safetensors=True,
                    dtype=torch.float32,
                    output_loading_info=True,
                )
        except SafetensorError as error:
            raise DeepMetError(f"the weights in {self.folder} are damaged: {error}") from error
        if missing := sorted(report["missing_keys"]):
            raise DeepMetError(f"the encoder {self.name} lacks weights, such as {missing[0]}")
        # On the meta device, no time goes into a random encoder that is replaced at once.
        with torch.device("meta"):
            model = DeepMetModel(config)
        model.encoder = encoder
        for head in (model.classifier, model.pos_head, model.fgpos_head):
            if head is not None:
                head.to_empty(device="cpu").reset_parameters()
        return model
