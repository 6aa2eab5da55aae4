"""A model in its small form: LoRA matrices and heads, merged into a pinned encoder at load."""

from pathlib import Path
from typing import Any

import torch
from safetensors import SafetensorError, safe_open
from safetensors.torch import save_file

from configuration_deepmet import DeepMetConfig
from deepmet.errors import DeepMetError
from deepmet.models.encoders import Encoder
from modeling_deepmet import DeepMetModel

ADAPTER_FILE = "adapter.safetensors"
DOWN, UP = ".lora_A.weight", ".lora_B.weight"


def save_adapter(
    folder: Path, weights: dict[str, torch.Tensor], scale: float, encoder: Encoder
) -> None:
    """Write LoRA matrices and heads in fp16, with the encoder that they belong to."""
    metadata = {"encoder": encoder.name, "revision": encoder.revision or "", "scale": str(scale)}
    halves = {name: tensor.detach().cpu().half().contiguous() for name, tensor in weights.items()}
    folder.mkdir(parents=True, exist_ok=True)
    save_file(halves, folder / ADAPTER_FILE, metadata)


def load_adapter(folder: Path) -> tuple[DeepMetModel, Any]:
    """The merged model and its tokenizer."""
    try:
        with safe_open(folder / ADAPTER_FILE, "pt") as file:
            metadata = file.metadata()
            weights = {name: file.get_tensor(name).float() for name in file.keys()}  # noqa: SIM118
    except SafetensorError as error:
        raise DeepMetError(f"{folder / ADAPTER_FILE} is damaged: {error}") from error
    encoder = Encoder.fetch(metadata["encoder"], metadata["revision"] or None)
    with torch.random.fork_rng(devices=[]):
        model = encoder.with_heads(DeepMetConfig.from_pretrained(folder))
    with torch.no_grad():
        for name, parameter in model.named_parameters():
            layer = name.removesuffix(".weight")
            if layer + DOWN in weights:
                up, down = weights[layer + UP], weights[layer + DOWN]
                parameter.addmm_(up, down, alpha=float(metadata["scale"]))
            elif not name.startswith("encoder."):
                parameter.copy_(weights[name])
    return model.eval(), encoder.tokenizer()
