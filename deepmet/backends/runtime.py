"""OpenVINO, imported so that neither it nor NNCF can send telemetry."""

import sys

# Both fall back to stubs that do nothing when this package cannot be imported.
sys.modules["openvino_telemetry"] = None  # type: ignore[assignment]

import openvino  # noqa: E402

__all__ = ["INPUTS", "compile_model", "openvino"]

INPUTS = ("input_ids", "window_ids", "clause_ids", "query_spans")


def compile_model(model: object) -> openvino.CompiledModel:
    """Ready a model, or the file of one, for this CPU."""
    options = {
        "PERFORMANCE_HINT": "THROUGHPUT",
        # Pinned, two processes would take the same cores.
        "ENABLE_CPU_PINNING": False,
        # Each shape that is kept costs memory, and the usual 5,000 come to hundreds of MB.
        "CPU_RUNTIME_CACHE_CAPACITY": 600,
    }
    return openvino.Core().compile_model(model, "CPU", options)
