"""Cut neurons out of a model's feed-forward layers, which hold two thirds of its arithmetic."""

from typing import Any

from torch import Tensor, nn

from modeling_deepmet import DeepMetModel


def narrow(model: DeepMetModel, kept: Tensor) -> None:
    """Keep the neurons that `(layers, neurons)` marks. Each layer must keep as many."""
    size = int(kept[0].sum())
    layers: Any = model.encoder.encoder.layer
    for layer, neurons in zip(layers, kept, strict=True):
        into, out_of = layer.intermediate.dense, layer.output.dense
        into.weight, into.bias = (nn.Parameter(x[neurons]) for x in (into.weight, into.bias))
        out_of.weight = nn.Parameter(out_of.weight[:, neurons])
        into.out_features = out_of.in_features = size
    model.config.encoder_config.intermediate_size = size
