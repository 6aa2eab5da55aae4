"""Read the texts that a user wants tagged."""

import json
import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from deepmet.errors import DeepMetError
from deepmet.files import decode, list_files, read_text

TEXT, JSON_LINES = (".txt", ".text", ".md"), (".jsonl", ".ndjson", ".jsonl.gz")
# Read as plain text, these would give scores for their markup and mix their rows.
NOT_PLAIN = ".csv .tsv .json .xlsx .xls .docx .doc .odt .rtf .pdf .conll .conllu .html .htm".split()
STANDARD_INPUT = "-"


@dataclass(frozen=True)
class Document:
    """A text and its id."""

    id: Any
    text: str


def input_files(paths: Sequence[str | Path]) -> list[Path]:
    """The files that some files and folders stand for."""
    files = []
    for path in map(Path, paths):
        files += [path] if str(path) == STANDARD_INPUT else list_files(path, TEXT + JSON_LINES)
    return files


def read_documents(
    files: Sequence[Path], text_column: str = "text", input_format: str | None = None
) -> list[Document]:
    """Read every file now, so that a fault in the last one shows before any work is done."""
    documents = []
    for file in files:
        if input_format is None and file.suffix.lower() in NOT_PLAIN:
            raise DeepMetError(
                f"{file} is neither plain text nor JSON Lines: convert it, or give --input-format"
            )
        piped = str(file) == STANDARD_INPUT
        text = decode(sys.stdin.buffer.read(), "standard input") if piped else read_text(file)
        if input_format == "jsonl" or (not input_format and file.name.lower().endswith(JSON_LINES)):
            documents += _json_lines(text, file, text_column)
        else:
            documents.append(Document(str(file), text))
    return documents


def _json_lines(text: str, file: Path, text_column: str) -> Iterator[Document]:
    # Not splitlines: JSON strings may hold other line separators as they are.
    for number, line in enumerate(text.split("\n"), 1):
        if not line.strip():
            continue
        place = f"{file}, line {number}"
        try:
            row = json.loads(line)
        except ValueError as error:
            raise DeepMetError(f"{place}: not JSON ({error})") from error
        fields = (
            {key.casefold(): v for key, v in row.items()} | row if isinstance(row, dict) else {}
        )
        body = fields.get(text_column, fields.get(text_column.casefold()))
        if not isinstance(body, str):
            raise DeepMetError(f'{place}: there is no string under the key "{text_column}"')
        yield Document(fields.get("id", f"{file}:{number}"), body)
