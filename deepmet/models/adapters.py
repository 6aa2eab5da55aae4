"""A model in its small form: LoRA matrices and heads, merged into a pinned encoder at load."""

import copy
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import torch
from safetensors import SafetensorError, safe_open
from safetensors.torch import save_file

from configuration_deepmet import DeepMetConfig
from deepmet.errors import DeepMetError
from deepmet.files import staged
from deepmet.models.encoders import Encoder
from modeling_deepmet import DeepMetModel

ADAPTER_FILE = "adapter.safetensors"
DOWN, UP = ".lora_A.weight", ".lora_B.weight"


@dataclass(frozen=True)
class Adapter:
    """Heads and LoRA matrices. A layer of the encoder changes by `scale * up @ down`."""

    weights: dict[str, torch.Tensor]
    scale: float
    encoder: str
    revision: str | None

    @classmethod
    def load(cls, folder: Path) -> "Adapter":
        """Read an adapter, in fp32."""
        try:
            with safe_open(folder / ADAPTER_FILE, "pt") as file:
                about = file.metadata()
                weights = {name: file.get_tensor(name).float() for name in file.keys()}  # noqa: SIM118
        except SafetensorError as error:
            raise DeepMetError(f"{folder / ADAPTER_FILE} is damaged: {error}") from error
        return cls(weights, float(about["scale"]), about["encoder"], about["revision"] or None)

    def save(self, folder: Path) -> None:
        """Write the adapter, in fp16."""
        about = {"encoder": self.encoder, "revision": self.revision or "", "scale": str(self.scale)}
        halves = {name: x.detach().cpu().half().contiguous() for name, x in self.weights.items()}
        with staged(folder / ADAPTER_FILE) as draft:
            save_file(halves, draft, about)

    def after(self, earlier: "Adapter") -> "Adapter":
        """One adapter for these changes on top of earlier ones. The heads are the later's."""
        return replace(self, weights=self.weights | summed_changes([earlier, self]), scale=1.0)

    def merged_into(self, encoder: Encoder, config: DeepMetConfig) -> DeepMetModel:
        """The full model."""
        with torch.random.fork_rng(devices=[]):
            model = encoder.with_heads(copy.deepcopy(config))
        with torch.no_grad():
            for name, parameter in model.named_parameters():
                layer = name.removesuffix(".weight")
                if layer + DOWN in self.weights:
                    up, down = self.weights[layer + UP], self.weights[layer + DOWN]
                    parameter.addmm_(up, down, alpha=self.scale)
                elif not name.startswith("encoder."):
                    parameter.copy_(self.weights[name])
        return model.eval()


def summed_changes(adapters: Sequence[Adapter]) -> dict[str, torch.Tensor]:
    """LoRA matrices, at a scale of 1. Side by side, they multiply to their products' sum."""
    weights = {}
    for key in adapters[0].weights:
        if key.endswith(DOWN):
            weights[key] = torch.cat([a.weights[key].cpu() for a in adapters])
        elif key.endswith(UP):
            weights[key] = torch.cat([a.scale * a.weights[key].cpu() for a in adapters], dim=1)
    return weights
