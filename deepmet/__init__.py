"""Find the words that are used metaphorically in a text."""

import os

from deepmet.analysis import Analysis, Document, Word
from deepmet.errors import DeepMetError

# Importing torch takes seconds, which `deepmet --help` should not pay.
lazy from deepmet.detector import Detector

__version__ = "0.8.2"
__all__ = ["Analysis", "DeepMetError", "Detector", "Document", "Word"]

os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
