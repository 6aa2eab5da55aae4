"""OpenVINO, imported so that neither it nor NNCF can send telemetry."""

import sys

# Both fall back to stubs that do nothing when this package cannot be imported.
sys.modules["openvino_telemetry"] = None  # type: ignore[assignment]

import openvino  # noqa: E402

__all__ = ["INPUTS", "openvino"]

INPUTS = ("input_ids", "window_ids", "clause_ids", "query_spans")
