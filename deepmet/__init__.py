"""Find the words that are used metaphorically in a text."""

import os
from typing import TYPE_CHECKING, Any

from deepmet.analysis import Analysis, Document, Word
from deepmet.errors import DeepMetError

if TYPE_CHECKING:
    from deepmet.detector import Detector

__version__ = "0.7.0"
__all__ = ["Analysis", "DeepMetError", "Detector", "Document", "Word"]

os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")


def __getattr__(name: str) -> Any:
    # Importing torch takes seconds, which `deepmet --help` should not pay.
    if name == "Detector":
        from deepmet.detector import Detector

        return Detector
    raise AttributeError(f"module 'deepmet' has no attribute {name!r}")
