"""What makes training quicker without changing what is learnt."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any

import torch
from peft.tuners.lora import LoraLayer
from torch import Tensor, nn
from torch.overrides import TorchFunctionMode

from modeling_deepmet import DeepMetModel


def dropout(input: Tensor, p: float = 0.5, training: bool = True, inplace: bool = False) -> Tensor:
    """Dropout from 16 random bits a value. Torch's own draw takes a sixth of a training step."""
    if not training or p == 0:
        return input
    words = torch.empty(input.numel() // 4 + 1, dtype=torch.int64).random_(-(2**63), None)
    bits = words.view(torch.int16)[: input.numel()].view(input.shape)
    return input * (bits >= round(p * 2**16) - 2**15).to(input.dtype).div_(1 - p)


class CheapDropout(TorchFunctionMode):
    """Puts `dropout` in the place of torch's, which attention calls as a function."""

    def __torch_function__(
        self, func: Callable[..., Any], types: Any, args: Any = (), kwargs: Any = None
    ) -> Any:
        return (dropout if func is nn.functional.dropout else func)(*args, **(kwargs or {}))


class MergedLora(torch.autograd.Function):
    """A LoRA layer as one product, which spares a pass over its output in each direction."""

    @staticmethod
    def forward(ctx: Any, inputs: Tensor, down: Tensor, up: Tensor, base: Any) -> Tensor:
        """`up` already holds the scale."""
        merged = torch.addmm(base.weight, up, down)
        ctx.save_for_backward(inputs, down, up, merged)
        return nn.functional.linear(inputs, merged, base.bias)

    @staticmethod
    def backward(ctx: Any, *gradients: Tensor) -> tuple[Tensor | None, ...]:
        """The gradients of the inputs and of the two thin matrices."""
        inputs, down, up, merged = ctx.saved_tensors
        rows, outputs = inputs.flatten(0, -2), gradients[0].flatten(0, -2)
        of_inputs = gradients[0] @ merged if ctx.needs_input_grad[0] else None
        return of_inputs, (outputs @ up).T @ rows, outputs.T @ (rows @ down.T), None


def _merged_forward(layer: Any, inputs: Tensor) -> Any:
    (name,) = layer.active_adapters
    parts = inputs, layer.lora_A[name].weight, layer.lora_B[name].weight * layer.scaling[name]
    return MergedLora.apply(*(x.to(layer.weight.dtype) for x in parts), layer.base_layer)


@contextmanager
def quick_layers(model: DeepMetModel, bf16: bool) -> Iterator[None]:
    """Train inside this. Afterwards, the frozen weights are their fp32 selves again."""
    if model.device.type == "cpu":
        # With dropout, the CPU's fused attention falls back to fp32.
        model.encoder.set_attn_implementation("eager")
    # Autocast would cast each frozen matrix anew at every step.
    frozen = [
        (parameter, parameter.data)
        for module in model.encoder.modules()
        if bf16 and isinstance(module, nn.Linear)
        for parameter in module.parameters()
        if not parameter.requires_grad
    ]
    for parameter, data in frozen:
        parameter.data = data.bfloat16()
    layers: list[Any] = [module for module in model.modules() if isinstance(module, LoraLayer)]
    for layer in layers:
        layer.forward = partial(_merged_forward, layer)
    try:
        yield
    finally:
        for layer in layers:
            del layer.forward
        for parameter, data in frozen:
            parameter.data = data
