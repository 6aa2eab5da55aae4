"""What runs a model: torch in fp32 or bf16, or OpenVINO in int8. One pipeline wraps them all."""

import os
from typing import Any

import torch

from deepmet.backends.bf16 import Bf16Model, bf16_helps
from deepmet.choices import PRECISIONS
from deepmet.errors import DeepMetError, has_extra, notify, require_extra
from deepmet.models.loading import ModelSource
from pipeline_deepmet import TASK, MetaphorDetectionPipeline
lazy from deepmet.backends.int8 import Int8Model, Unavailable


def pipeline_for(model: Any, tokenizer: Any, device: Any = None) -> MetaphorDetectionPipeline:
    """A pipeline around a model as it is, on a GPU if there is one."""
    return MetaphorDetectionPipeline(model, tokenizer, task=TASK, device=device)


def _best_device() -> str:
    """CUDA or MPS if present. Under `accelerate launch`, each process takes its own GPU."""
    if torch.cuda.is_available():
        return f"cuda:{os.environ.get('LOCAL_RANK', 0)}"
    return "mps" if torch.backends.mps.is_available() else "cpu"


def open_backend(
    source: ModelSource, precision: str | None = None, device: Any = None
) -> tuple[MetaphorDetectionPipeline, str]:
    """A pipeline, and the name of its back end. "auto" is the quickest that keeps the accuracy."""
    precision = precision or os.environ.get("DEEPMET_PRECISION") or "auto"
    if precision not in PRECISIONS:
        raise DeepMetError(f"precision must be one of {', '.join(PRECISIONS)}, not {precision!r}")
    device = torch.device(device or ("cpu" if precision == "int8" else _best_device()))
    on_cpu = device.type == "cpu"
    possible = on_cpu and source.config.reading == "passage"
    if precision == "int8":
        require_extra("fast", "int8")
    if precision == "int8" and not possible:
        raise DeepMetError("int8 is for models in the passage reading, on a CPU")

    # int8 costs the Russian model over a point of accuracy, so there it has to be asked for.
    wanted = precision == "int8" or (precision == "auto" and source.config.language == "en")
    if wanted and has_extra("fast") and possible:
        try:
            return pipeline_for(Int8Model(source), source.tokenizer, device), "openvino-int8"
        except Unavailable as error:
            if precision == "int8":
                raise
            notify(f"{error}, so torch runs it.")
    model = source.load()
    if precision == "bf16" or (precision == "auto" and bf16_helps(on_cpu)):
        return pipeline_for(
            Bf16Model(model, on_cpu), source.tokenizer, device
        ), f"torch-{device.type}-bf16"
    return pipeline_for(model, source.tokenizer, device), f"torch-{device.type}-fp32"
