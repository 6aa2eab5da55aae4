"""The mean of several folds' weights. As folds begin alike, that averages their changes."""

import copy
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import torch

from deepmet.models.adapters import DOWN, UP, Adapter


def mean_model(folds: Sequence[Any]) -> Any:
    """One model, with the first fold's config."""
    merged = copy.deepcopy(folds[0])
    with torch.no_grad():
        for key, parameter in merged.named_parameters():
            parameter.copy_(torch.stack([fold.get_parameter(key) for fold in folds]).mean(0))
    return merged


def mean_adapter(adapters: Sequence[Adapter]) -> Adapter:
    """The same in the small form. Side by side, LoRA matrices multiply to their products' sum."""

    def join(key: str) -> torch.Tensor:
        parts = [adapter.weights[key] for adapter in adapters]
        if key.endswith((DOWN, UP)):
            return torch.cat(parts, dim=int(key.endswith(UP)))
        return torch.stack(parts).mean(0)

    first = adapters[0]
    return replace(
        first, weights={k: join(k) for k in first.weights}, scale=first.scale / len(adapters)
    )
