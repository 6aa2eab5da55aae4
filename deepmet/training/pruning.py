"""Make a model narrower before it trains further, by dropping the neurons that matter least."""

import random
from collections.abc import Sequence
from functools import partial
from typing import Any

import torch
from torch import Tensor
from transformers import set_seed

from deepmet.errors import notify
from deepmet.models.narrowing import narrow
from modeling_deepmet import DeepMetModel
from processing_deepmet import DeepMetProcessor, Passage

SAMPLE_ROWS, BATCH_ROWS = 640, 8


def prune(
    model: DeepMetModel, tokenizer: Any, size: int, passages: Sequence[Passage], args: Any
) -> Tensor:
    """Leave `size` neurons in each layer, by a sample of the passages. Return which they are."""
    notify(f"Choosing {size:,} neurons in each layer")
    set_seed(args.seed)
    reader = DeepMetProcessor.for_reading(model.config, tokenizer)
    rows = list(reader.rows(passages))
    rows = sorted(random.sample(rows, min(len(rows), SAMPLE_ROWS)), key=reader.length)
    batches = [reader.collate(rows[at : at + BATCH_ROWS]) for at in range(0, len(rows), BATCH_ROWS)]
    with torch.autocast(args.device.type, torch.bfloat16, enabled=args.bf16):
        costs, constants = removal_costs(model.to(args.device), batches)
    kept = torch.zeros_like(costs, dtype=torch.bool).scatter(1, costs.topk(size).indices, True)
    remove(model.cpu(), kept, constants)
    return kept


def removal_costs(model: DeepMetModel, batches: Sequence[dict[str, Tensor]]) -> tuple[Tensor, ...]:
    """How far the scores move if a neuron becomes a constant, and the constant that moves least.

    Both are `(layers, neurons)`. The cost is a second-order estimate, and it uses no label.
    """
    layers: Any = model.encoder.encoder.layer
    sums = torch.zeros(3, len(layers), model.config.encoder_config.intermediate_size)

    def add(number: int, values: Tensor, gradient: Tensor) -> None:
        weighted = gradient.flatten(0, -2).float().square()
        for total in sums[:, number]:
            total += weighted.sum(0).cpu()
            weighted *= values.flatten(0, -2)

    def watch(number: int, module: Any, inputs: Any, values: Tensor) -> None:
        values.requires_grad_().register_hook(partial(add, number, values.detach()))

    model.requires_grad_(False)
    hooks = [x.intermediate.register_forward_hook(partial(watch, n)) for n, x in enumerate(layers)]
    for batch in batches:
        inputs = {key: tensor.to(model.device) for key, tensor in batch.items()}
        asked = inputs.pop("query_numbers") >= 0
        odds = model(**inputs).logits.diff()[asked]
        # Random signs let the products of different words' gradients cancel.
        spread = (odds.sigmoid() * (-odds).sigmoid()).sqrt().detach()
        odds.backward(spread * torch.randn_like(odds).sign())
    for hook in hooks:
        hook.remove()
    weight, first, second = sums
    constants = first / weight.clamp(min=1e-30)
    return second - first * constants, constants


@torch.no_grad()
def remove(model: DeepMetModel, kept: Tensor, constants: Tensor) -> None:
    """Narrow the model, and let its biases give what the other neurons would as constants."""
    layers: Any = model.encoder.encoder.layer
    for layer, lost in zip(layers, constants * ~kept, strict=True):
        layer.output.dense.bias += layer.output.dense.weight @ lost
    narrow(model, kept)
