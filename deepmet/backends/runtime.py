"""OpenVINO, imported so that neither it nor NNCF can send telemetry."""

import sys

# Both fall back to stubs that do nothing when this package cannot be imported.
sys.modules["openvino_telemetry"] = None  # type: ignore[assignment]

import openvino  # noqa: E402

__all__ = ["INPUTS", "compile_model", "openvino"]

INPUTS = ("input_ids", "window_ids", "clause_ids", "query_spans")


def compile_model(model: object) -> openvino.CompiledModel:
    """Ready a model, or the file of one, for this CPU."""
    return openvino.Core().compile_model(
        model, "CPU", {"PERFORMANCE_HINT": "THROUGHPUT", "ENABLE_CPU_PINNING": False}
    )
