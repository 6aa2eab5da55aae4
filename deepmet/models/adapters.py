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
from deepmet.models.narrowing import narrow
from modeling_deepmet import DeepMetModel

ADAPTER_FILE = "adapter.safetensors"
DOWN, UP = ".lora_A.weight", ".lora_B.weight"
# In a narrowed model: 1 for each feed-forward neuron of the encoder that is kept, by layer.
KEPT = "kept_neurons"


@dataclass(frozen=True)
class Adapter:
    """Heads and LoRA matrices. A layer of the encoder changes by `scale * up @ down`."""

    weights: dict[str, torch.Tensor]
    scale: float
    encoder: str
    revision: str | None

    @classmethod
    def load(cls, folder: Path) -> Adapter:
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

    def after(self, earlier: Adapter) -> Adapter:
        """One adapter for these changes on top of earlier ones. The heads are the later's."""
        weights = earlier.weights | self.weights | summed_changes([earlier, self])
        return replace(self, weights=weights, scale=1.0)

    def narrowed(self, kept: torch.Tensor, model: DeepMetModel) -> Adapter:
        """The adapter of `model`, which is this one's with those neurons and with new biases."""
        weights = dict(self.weights)
        before = weights.get(KEPT, torch.ones(kept.shape))
        weights[KEPT] = before.masked_scatter(before.bool(), kept.float())
        for number, neurons in enumerate(kept):
            into, out_of = (
                f"encoder.encoder.layer.{number}.{part}.dense"
                for part in ("intermediate", "output")
            )
            # A layer that was just added has no matrices yet.
            if into + UP in weights:
                weights[into + UP] = weights[into + UP][neurons]
                weights[out_of + DOWN] = weights[out_of + DOWN][:, neurons]
            weights[f"{out_of}.bias"] = model.get_parameter(f"{out_of}.bias")
        return replace(self, weights=weights)

    def cut_to(self, rank: int) -> Adapter:
        """The nearest adapter whose matrices have at most this rank, by least squares."""
        weights = dict(self.weights)
        for layer in (key.removesuffix(DOWN) for key in self.weights if key.endswith(DOWN)):
            left, up = torch.linalg.qr(weights[layer + UP])
            right, down = torch.linalg.qr(weights[layer + DOWN].T)
            rows, sizes, columns = torch.linalg.svd(up @ down.T, full_matrices=False)
            weights[layer + UP] = left @ (rows * sizes)[:, :rank]
            weights[layer + DOWN] = columns[:rank] @ right.T
        return replace(self, weights=weights)

    def merged_into(self, encoder: Encoder, config: DeepMetConfig) -> DeepMetModel:
        """The full model."""
        config = copy.deepcopy(config)
        config.encoder_config.intermediate_size = encoder.config().intermediate_size
        with torch.random.fork_rng(devices=[]):
            model = encoder.with_heads(config)
        with torch.no_grad():
            if KEPT in self.weights:
                narrow(model, self.weights[KEPT].bool())
            for name, parameter in model.named_parameters():
                layer = name.removesuffix(".weight")
                if layer + DOWN in self.weights:
                    up, down = self.weights[layer + UP], self.weights[layer + DOWN]
                    parameter.addmm_(up, down, alpha=self.scale)
                elif name in self.weights or not name.startswith("encoder."):
                    parameter.copy_(self.weights[name])
        return model.eval()


def summed_changes(adapters: Sequence[Adapter]) -> dict[str, torch.Tensor]:
    """LoRA matrices, at a scale of 1. Side by side, they multiply to their products' sum."""
    weights = {}
    for key in adapters[-1].weights:
        own = [(a.scale, a.weights[key].cpu()) for a in adapters if key in a.weights]
        if key.endswith(DOWN):
            weights[key] = torch.cat([matrix for _, matrix in own])
        elif key.endswith(UP):
            weights[key] = torch.cat([scale * matrix for scale, matrix in own], dim=1)
    return weights
