"""The one way in for tables: any common separator, header case, title rows and empty rows."""

import csv
import io
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from deepmet.errors import DeepMetError
from deepmet.files import read_text

SEPARATORS = ",\t;"
HEADER_WITHIN = 20

csv.field_size_limit(2**31 - 1)


@dataclass(frozen=True)
class Row:
    """A table row: its cells by lower-case column name, and its file and line for messages."""

    cells: dict[str, str]
    place: str

    def __getitem__(self, column: str) -> str:
        return self.cells.get(column, "").strip()

    def whole_number(self, column: str) -> int:
        """A cell that holds 0 or more, as a spreadsheet may have saved it."""
        digits = self[column].removesuffix(".0").removesuffix(",0")
        if not digits.isdecimal():
            raise DeepMetError(f"{self.place}: {column} is {self[column]!r}, not a whole number")
        return int(digits)


def as_cell(text: str) -> str:
    """Text that no spreadsheet takes for a formula. Dropping one leading ' gives it back."""
    return "'" + text if text.startswith(tuple("=+-@\t\r'")) else text


def read_table(path: Path, required: Sequence[str]) -> list[Row]:
    """The rows below the first line that names all the required columns."""
    text = read_text(path)
    lines = io.StringIO(text, newline="").readlines()
    for number, line in enumerate(lines[:HEADER_WITHIN]):
        for separator in SEPARATORS:
            header = [
                cell.strip().casefold()
                for cell in next(csv.reader([line], delimiter=separator), [])
            ]
            if set(required) <= set(header):
                if twice := [name for name in header if name and header.count(name) > 1]:
                    raise DeepMetError(f"{path}, line {number + 1}: two columns are {twice[0]!r}")
                return _rows(path, lines, number + 1, separator, header)
    raise DeepMetError(f"{path} has no header with the columns {', '.join(required)}")


def read_headerless(path: Path, columns: Sequence[str]) -> list[Row]:
    """The rows of a table that has no header. They may leave out the last columns."""
    text = read_text(path)
    lines = io.StringIO(text, newline="").readlines()
    return _rows(path, lines, 0, max(SEPARATORS, key=text.count), columns, fewest=1)


def _rows(
    path: Path, lines: list[str], skip: int, separator: str, header: Sequence[str], fewest: int = 0
) -> list[Row]:
    def parse(quoted: bool) -> Iterator[Row]:
        quoting = csv.QUOTE_MINIMAL if quoted else csv.QUOTE_NONE
        reader = csv.reader(lines[skip:], delimiter=separator, quoting=quoting, strict=True)
        place = f"{path}, line {skip + 1}"
        try:
            for cells in reader:
                if any(map(str.strip, cells)):
                    too_few = len(cells) < (fewest or max(i + 1 for i, n in enumerate(header) if n))
                    if too_few or any(map(str.strip, cells[len(header) :])):
                        raise DeepMetError(f"{place}: {len(cells)} cells for {len(header)} columns")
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
