"""Tables as Excel workbooks."""

from collections.abc import Iterable, Sequence
from io import BytesIO
from tempfile import TemporaryDirectory
from typing import Any, BinaryIO

from xlsxwriter import Workbook

from deepmet.analysis import Analysis
from deepmet.errors import DeepMetError
from deepmet.formats.word_rows import word_rows

MOST_ROWS, LONGEST_CELL = 1_048_576, 32_767
WIDE_COLUMNS = {"sentence": 70, "context": 110, "word": 16, "lemma": 14, "id": 20}


def write(analyses: Iterable[Analysis], stream: BinaryIO) -> None:
    """A row for each word."""
    analyses = list(analyses)
    if (words := sum(len(analysis.words) for analysis in analyses)) >= MOST_ROWS:
        raise DeepMetError(f"a worksheet cannot hold {words:,} words: write CSV instead")
    write_rows(word_rows(analyses), stream)


def write_rows(rows: Iterable[Sequence[Any]], stream: BinaryIO) -> None:
    """Write any rows. Text is stored as text, never as a formula, a number or a link."""
    # XlsxWriter cleans up neither its temporary files nor its archive when a write fails.
    packed, options = BytesIO(), {"constant_memory": True, "nan_inf_to_errors": True}
    with TemporaryDirectory() as folder, Workbook(packed, options | {"tmpdir": folder}) as book:
        sheet, bold = book.add_worksheet("words"), book.add_format({"bold": True})
        # Keeps such a cell text when someone edits it, too.
        quoted = book.add_format({"quote_prefix": True})
        for number, row in enumerate(rows):
            if number >= MOST_ROWS or any(
                isinstance(c, str) and len(c) > LONGEST_CELL for c in row
            ):
                raise DeepMetError(
                    f"row {number + 1:,} does not fit a worksheet: write CSV instead"
                )
            for column, cell in enumerate(row):
                if number == 0:
                    sheet.set_column(column, column, WIDE_COLUMNS.get(cell, 11))
                    sheet.write_string(0, column, cell, bold)
                elif isinstance(cell, str):
                    text = cell.encode("utf-8", "replace").decode()
                    sheet.write_string(number, column, text, quoted if text[:1] in "=+-@" else None)
                elif cell is not None:
                    sheet.write(number, column, cell)
            last = number, len(row) - 1
        sheet.freeze_panes(1, 0)
        sheet.autofilter(0, 0, *last)
    stream.write(packed.getbuffer())
