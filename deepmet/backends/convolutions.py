"""An int8 model's linear layers as 1×1 convolutions, which OpenVINO runs twice as fast on AVX2."""

from typing import Any

import torch

from deepmet.backends.runtime import openvino

ops: Any = openvino.opset13
NodeFactory: Any = openvino.utils.node_factory.NodeFactory
ONE_BY_ONE = {"strides": [1, 1], "pads_begin": [0, 0], "pads_end": [0, 0], "dilations": [1, 1]}
# What follows a linear layer, and what OpenVINO can do within its convolution.
ELEMENTWISE = ("Add", "Multiply", "Gelu", "FakeQuantize")


def convolutions_help() -> bool:
    """Whether AVX2 is the best that this CPU has for integer products."""
    has = torch.cpu.get_capabilities().get
    return bool(has("avx2") and not has("avx_vnni") and not has("avx512_bw"))


def use_convolutions(model: Any) -> None:
    """Rewrite a quantized model in place. It keeps its weights, ranges, inputs and outputs."""
    # States of `(rows, tokens, size)`, and the same as images of `(rows, size, 1, tokens)`.
    images: dict[Any, Any] = {}
    for node in model.get_ordered_ops():
        if not node.get_input_size():
            continue
        states, *others = node.input_values()
        kind, kinds = node.get_type_name(), [x.get_node().get_type_name() for x in others]
        if kind == "MatMul" and kinds == ["Multiply"] and others[0].get_partial_shape().is_static:
            if states not in images:
                images[states] = ops.transpose(ops.unsqueeze(states, 1), [0, 3, 1, 2]).output(0)
            image = ops.convolution(images[states], _kernel(others[0]), **ONE_BY_ONE)
        elif kind in ELEMENTWISE and states in images and set(kinds) <= {"Constant"}:
            by_channel = [ops.reshape(x, [1, -1, 1, 1], False).output(0) for x in others]
            image = NodeFactory("opset13").create(
                kind, [images[states], *by_channel], node.get_attributes()
            )
        else:
            continue
        # OpenVINO drops this way back wherever the next step reads the image.
        back = ops.squeeze(ops.transpose(image, [0, 2, 3, 1]), 1).output(0)
        node.output(0).replace(back)
        images[back] = image.output(0)


def _kernel(weights: Any) -> Any:
    """NNCF's weights, int8 times a scale for each row, in the shape of a 1×1 kernel."""
    converted, scales = weights.get_node().input_values()
    table = ops.unsqueeze(converted.get_node().input_value(0), [2, 3])
    return ops.multiply(ops.convert(table, "f32"), ops.unsqueeze(scales, [2, 3]))
