"""Decide whether an output may be written. No option overwrites an input or a reviewer's work."""

from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from deepmet.errors import DeepMetError
from deepmet.files import check_free
from deepmet.inputs.tables import SUFFIXES, NoHeader, read_table

SHEET_COLUMNS = ["label", "context", "key"]
# What a Label Studio export and a corrected study hold.
SIGNS = (b'"annotations":', b'"reviewed": true')


def check_output(output: Path | None, overwrite: bool, inputs: Iterable[Path] = ()) -> None:
    """Refuse a file that is there already, unless it may be overwritten."""
    if output is None or not output.exists():
        return
    if any(file.exists() and file.samefile(output) for file in inputs):
        raise DeepMetError(f"{output} is also an input, and is never overwritten")
    if not output.is_file():
        raise DeepMetError(f"{output} is no plain file: give the name of one")
    check_free(output, overwrite)
    if _is_reviewed(output):
        raise DeepMetError(f"{output} holds a review, and is never overwritten")


def _is_reviewed(path: Path) -> bool:
    if path.suffix.lower() in SUFFIXES:
        with suppress(NoHeader):
            return bool(read_table(path, SHEET_COLUMNS))
    elif path.suffix.lower() in (".json", ".jsonl"):
        with path.open("rb") as file:
            return any(sign in line for line in file for sign in SIGNS)
    return False
