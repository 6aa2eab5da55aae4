"""Merge folds into one model."""

import copy

import torch

from modeling_deepmet import DeepMetEnsemble, DeepMetModel


def merge_folds(ensemble: DeepMetEnsemble) -> DeepMetModel:
    """The mean of the folds' weights. As they began alike, that averages their changes."""
    folds = list(ensemble.folds)
    merged = copy.deepcopy(folds[0])
    assert isinstance(merged, DeepMetModel)
    with torch.no_grad():
        for name, parameter in merged.named_parameters():
            parameter.copy_(torch.stack([fold.get_parameter(name) for fold in folds]).mean(0))
    merged.config.alpha = ensemble.config.alpha
    return merged
