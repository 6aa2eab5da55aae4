"""The one way in for tables: any common separator, header case, title rows and empty rows."""

import csv
import io
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from python_calamine import CalamineError, CalamineWorkbook

from deepmet.errors import DeepMetError, notify
from deepmet.inputs.text import MB, check_archive, read_text

SEPARATORS = ",\t;"
HEADER_WITHIN = 20
WORKBOOKS = (".xlsx", ".xlsm", ".xls", ".ods")
SUFFIXES = (".csv", ".tsv", *WORKBOOKS)
# A full worksheet of a review sheet fits.
MOST_MARKUP = 1_000 * MB
WORD_GAP = re.compile(r"[\s_-]")
FORMULA = re.compile(r"'*[=+\-@\t\r]")

csv.field_size_limit(2**31 - 1)


class NoHeader(DeepMetError):
    """The table is not of the kind that was asked for."""


@dataclass(frozen=True)
class Row:
    """A table row: its cells by lower-case column name, and its file and line for messages."""

    cells: dict[str, str]
    place: str

    def __getitem__(self, column: str) -> str:
        return self.cells.get(column, "").strip()

    def number(self, column: str) -> float:
        """A cell that holds a number, with a decimal point or comma."""
        try:
            return float(self[column].replace(",", "."))
        except ValueError:
            raise DeepMetError(
                f"{self.place}: {column} is {self[column]!r}, not a number"
            ) from None

    def whole_number(self, column: str) -> int:
        """A cell that holds 0 or more, as a spreadsheet may have saved it."""
        digits = without_zero_decimals(self[column])
        if not digits.isdecimal():
            raise DeepMetError(f"{self.place}: {column} is {self[column]!r}, not a whole number")
        return int(digits)


def without_zero_decimals(cell: str) -> str:
    """1 for 1.0 or 1,00, as a spreadsheet may have saved a whole number."""
    return re.sub(r"(?<=\d)[.,]0+$", "", cell)


def as_cell(text: str) -> str:
    """Text that no spreadsheet takes for a formula. Reading the table takes the added ' off."""
    return "'" + text if FORMULA.match(text) else text


def read_table(path: Path, required: Sequence[str]) -> list[Row]:
    """The rows below the first line that names all the required columns."""
    if path.suffix.lower() in WORKBOOKS:
        return _read_workbook(path, required)
    lines = io.StringIO(read_text(path), newline="").readlines()
    for number, line in enumerate(lines[:HEADER_WITHIN], 1):
        for separator in SEPARATORS:
            cells = next(csv.reader([line], delimiter=separator), [])
            if header := _header(cells, required, f"{path}, line {number}"):
                # A single column has no separator, so its commas are text.
                return _rows(path, lines, number, separator if header[1:] else "\t", header)
    raise NoHeader(f"{path} has no header with the columns {', '.join(required)}")


def _header(cells: Sequence[str], required: Sequence[str], place: str) -> list[str] | None:
    # "Verb idx" is verb_idx.
    spellings = {WORD_GAP.sub("", name): name for name in required}
    names = [cell.strip().casefold() for cell in cells]
    names = [n if n in required else spellings.get(WORD_GAP.sub("", n), n) for n in names]
    if not set(required) <= set(names):
        return None
    if twice := [name for name in names if name and names.count(name) > 1]:
        raise DeepMetError(f"{place}: two columns are {twice[0]!r}")
    return names


def _read_workbook(path: Path, required: Sequence[str]) -> list[Row]:
    """The rows of every worksheet that has the header. Other worksheets are listed."""
    check_archive(path, MOST_MARKUP)
    try:
        with (
            path.open("rb") as file,
            CalamineWorkbook.from_filelike(file) as book,
        ):
            sheets = {
                n: book.get_sheet_by_name(n, load_merged_cells=False).to_python(
                    skip_empty_area=False
                )
                for n in book.sheet_names
            }
    except CalamineError as error:
        raise DeepMetError(f"{path} is no readable workbook: {error}") from error
    rows, left_out = [], []
    for name, values in sheets.items():
        header = None
        for number, cells in enumerate((list(map(_typed, row)) for row in values), 1):
            place = f"{path}, {f'worksheet {name}, ' * (len(sheets) > 1)}row {number}"
            if header and any(map(str.strip, cells)):
                rows.append(Row(dict(zip(header, cells, strict=True)), place))
            elif not header and number <= HEADER_WITHIN:
                header = _header(cells, required, place)
        left_out += [] if header else [name]
    if len(left_out) == len(sheets):
        raise NoHeader(f"{path} has no header with the columns {', '.join(required)}")
    if filled := [name for name in left_out if sheets[name]]:
        notify(f"Left out of {path}, for lack of the header: {', '.join(filled)}")
    return rows


def _typed(value: Any) -> str:
    """A cell as it was typed: a workbook stores 1990 as 1990.0."""
    return str(int(value) if isinstance(value, float) and value.is_integer() else value)


def read_headerless(path: Path, columns: Sequence[str]) -> list[Row]:
    """The rows of a table that has no header. They may leave out the last columns."""
    text = read_text(path)
    lines = io.StringIO(text, newline="").readlines()
    return _rows(path, lines, 0, max(SEPARATORS, key=text.count), columns, fewest=1)


def _rows(
    path: Path, lines: list[str], skip: int, separator: str, header: Sequence[str], fewest: int = 0
) -> list[Row]:
    def parse(quoted: bool) -> Iterator[Row]:
        quoting: Any = csv.QUOTE_MINIMAL if quoted else csv.QUOTE_NONE
        # A header with a space after each separator shows that those are no part of the cells.
        spaced = bool(skip) and f"{separator} " in lines[skip - 1]
        reader = csv.reader(
            lines[skip:], delimiter=separator, quoting=quoting, skipinitialspace=spaced, strict=True
        )
        place = f"{path}, line {skip + 1}"
        try:
            for cells in reader:
                if any(map(str.strip, cells)):
                    too_few = len(cells) < (fewest or max(i + 1 for i, n in enumerate(header) if n))
                    if too_few or any(map(str.strip, cells[len(header) :])):
                        raise DeepMetError(f"{place}: {len(cells)} cells for {len(header)} columns")
                    cells = [c[1:] if c[:1] == "'" and FORMULA.match(c) else c for c in cells]
                    yield Row(dict(zip(header, cells, strict=False)), place)
                place = f"{path}, line {skip + reader.line_num + 1}"
        except csv.Error as error:
            raise DeepMetError(f"{place}: a quotation mark is not closed ({error})") from error

    if separator == "\t":
        # Tab-separated files come with quotes as text, or quoted by a spreadsheet. Where every
        # line is a whole row, reading quotes may not swallow any of them.
        try:
            plain = list(parse(quoted=False))
        except DeepMetError:
            return list(parse(quoted=True))
        try:
            quoted = list(parse(quoted=True))
        except DeepMetError:
            return plain
        return quoted if len(quoted) == len(plain) else plain
    return list(parse(quoted=True))
