"""Tables as CSV."""

import csv
from collections.abc import Iterable, Sequence
from typing import Any, BinaryIO

from deepmet.analysis import Analysis
from deepmet.files import as_text
from deepmet.formats.word_rows import word_rows
from deepmet.inputs.tables import as_cell


def write(analyses: Iterable[Analysis], stream: BinaryIO) -> None:
    """A row for each word."""
    write_rows(word_rows(analyses), stream)


def write_rows(rows: Iterable[Sequence[Any]], stream: BinaryIO) -> None:
    """Write any rows, with no cell that a spreadsheet would take for a formula."""
    with as_text(stream) as out:
        out.write("\ufeff")  # This tells spreadsheets that the file is UTF-8.
        csv.writer(out).writerows(
            [as_cell(c) if isinstance(c, str) else c for c in r] for r in rows
        )
