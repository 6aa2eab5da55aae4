"""Merge folds into one model."""

import copy
from dataclasses import replace
from typing import Any

import torch

from deepmet.models.adapters import DOWN, UP, Adapter
from deepmet.training.run import Run


def merge_folds(run: Run, ensemble: Any, folds: list[str], name: str) -> None:
    """Save the mean of the folds' weights. As they began alike, that averages their changes.

    Every labelled word trained some fold, so the model takes the ensemble's α.
    """
    merged = copy.deepcopy(ensemble.folds[0])
    with torch.no_grad():
        for key, parameter in merged.named_parameters():
            parameter.copy_(torch.stack([f.get_parameter(key) for f in ensemble.folds]).mean(0))
    merged.config.alpha = ensemble.config.alpha
    record = run.record(f"One model, the mean of the weights of {len(folds)} folds.")
    if all(run.folder.adapter(fold).exists() for fold in folds):
        adapter = _mean_adapter([Adapter.load(run.folder.adapter(fold)) for fold in folds])
        run.save_adapter(name, adapter, merged.config, record)
    run.save(name, merged, record)


def _mean_adapter(adapters: list[Adapter]) -> Adapter:
    """Side by side, LoRA matrices multiply to the sum of their products."""

    def join(key: str) -> torch.Tensor:
        parts = [adapter.weights[key] for adapter in adapters]
        if key.endswith((DOWN, UP)):
            return torch.cat(parts, dim=int(key.endswith(UP)))
        return torch.stack(parts).mean(0)

    first = adapters[0]
    return replace(
        first, weights={k: join(k) for k in first.weights}, scale=first.scale / len(adapters)
    )
