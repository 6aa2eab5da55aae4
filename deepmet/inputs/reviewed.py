"""Tell a file that holds a reviewer's work, so that no option overwrites it."""

from contextlib import suppress
from pathlib import Path

from deepmet.errors import DeepMetError
from deepmet.inputs.tables import SUFFIXES, NoHeader, read_table

SHEET_COLUMNS = ["label", "context", "key"]
# What a Label Studio export and a corrected study hold.
SIGNS = (b'"annotations":', b'"reviewed": true')


def check_not_reviewed(path: Path) -> None:
    """Refuse a review sheet, a Label Studio export and a corrected study."""
    if not path.is_file():
        return
    reviewed = False
    if path.suffix.lower() in SUFFIXES:
        with suppress(NoHeader):
            reviewed = bool(read_table(path, SHEET_COLUMNS))
    elif path.suffix.lower() in (".json", ".jsonl"):
        with path.open("rb") as file:
            reviewed = any(sign in line for line in file for sign in SIGNS)
    if reviewed:
        raise DeepMetError(f"{path} holds a review, and is never overwritten")
