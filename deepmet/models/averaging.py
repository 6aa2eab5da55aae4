"""The mean of several folds' weights. As folds begin alike, that averages their changes."""

import copy
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import torch

from deepmet.models.adapters import Adapter, summed_changes


def mean_model(folds: Sequence[Any]) -> Any:
    """One model, with the first fold's config."""
    merged = copy.deepcopy(folds[0])
    with torch.no_grad():
        for key, parameter in merged.named_parameters():
            parameter.copy_(torch.stack([fold.get_parameter(key) for fold in folds]).mean(0))
    return merged


def mean_adapter(adapters: Sequence[Adapter]) -> Adapter:
    """The same in the small form."""
    changes = summed_changes(adapters)
    heads = {
        key: torch.stack([adapter.weights[key] for adapter in adapters]).mean(0)
        for key in adapters[0].weights.keys() - changes.keys()
    }
    return replace(adapters[0], weights=changes | heads, scale=1 / len(adapters))
