"""Read the texts that a user wants tagged."""

import json
import sys
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

from deepmet.analysis import Document, Token
from deepmet.errors import DeepMetError, notify
from deepmet.files import list_files
from deepmet.inputs import conll, tables
from deepmet.inputs.detokenize import detokenize
from deepmet.inputs.text import read_lines, read_stream, read_text, split_lines
lazy from deepmet.inputs.word_files import read_docx

KINDS = {
    "text": (".txt", ".text", ".md"),
    "jsonl": (".jsonl", ".ndjson", ".jsonl.gz"),
    "table": tables.SUFFIXES,
    "docx": (".docx",),
    "conll": conll.SUFFIXES,
}
# Read as plain text, these would give scores for their markup.
UNREAD = (".json", ".doc", ".odt", ".rtf", ".pdf", ".html", ".htm", ".xml")
STANDARD_INPUT = Path("-")


def input_files(paths: Sequence[str | Path]) -> list[tuple[Path, bool]]:
    """The files that some files and folders stand for, each with whether a folder gave it."""
    suffixes = [suffix for group in KINDS.values() for suffix in group]
    return [
        (file, file != path)
        for path in map(Path, paths)
        for file in ([path] if path == STANDARD_INPUT else list_files(path, suffixes))
    ]


def read_documents(
    *paths: str | Path, text_column: str = "text", input_format: str | None = None
) -> Iterator[Document]:
    """Read files and folders lazily: text, .docx, tables, JSON Lines and CoNLL.

    A text that comes from a folder has that folder's name in the column `folder`.
    """
    return read_files(input_files(paths), text_column, input_format)


def read_files(
    files: Sequence[tuple[Path, bool]], text_column: str, input_format: str | None
) -> Iterator[Document]:
    """Read what `input_files` found."""
    for file, in_folder in files:
        for document in _read(file, input_format or _kind(file), text_column):
            # What an earlier run found is no column, and among its inputs would count twice.
            if {"words", "model"} <= document.columns.keys():
                if in_folder:
                    notify(f"Left out: {file}, which is an output of deepmet tag")
                    break
                document = from_json(document.columns | {"id": document.id, "text": document.text})
            if in_folder:
                document.columns.setdefault("folder", file.resolve().parent.name)
            yield document


def from_json(row: dict[str, Any]) -> Document:
    """The document in a line that `deepmet tag` wrote."""
    tokens = row.get("tokens") and [[(t, a, b) for t, a, b in line] for line in row["tokens"]]
    return Document(row["text"], row["id"], row.get("columns", {}), tokens)


def json_lines(lines: Iterable[str], file: Path) -> Iterator[tuple[int, dict[str, Any]]]:
    """Each object of a JSON Lines text, with its line number."""
    for number, line in enumerate(lines, 1):
        if line.strip():
            try:
                row = json.loads(line)
            except (ValueError, RecursionError) as error:
                raise DeepMetError(f"{file}, line {number}: not JSON ({error})") from error
            if not isinstance(row, dict):
                raise DeepMetError(f"{file}, line {number}: not a JSON object")
            yield number, row


def _kind(file: Path) -> str:
    name = file.name.lower()
    if name.endswith(UNREAD):
        raise DeepMetError(
            f"{file} is of a kind that is not read: convert it, or give --input-format"
        )
    return next((kind for kind, suffixes in KINDS.items() if name.endswith(suffixes)), "text")


def _read(file: Path, kind: str, text_column: str) -> Iterator[Document]:
    piped = read_stream(sys.stdin.buffer, "standard input") if file == STANDARD_INPUT else None
    if kind == "text":
        yield Document(read_text(file) if piped is None else piped, str(file))
    elif kind == "jsonl":
        rows = json_lines(read_lines(file) if piped is None else split_lines(piped), file)
        for number, row in rows:
            yield _from_row(row, text_column, f"{file}:{number}", f"{file}, line {number}")
    elif piped is not None:
        raise DeepMetError(f"standard input can be text or jsonl: give a {kind} as a file")
    elif kind == "table":
        for number, cells in enumerate(tables.read_table(file, [text_column.casefold()]), 1):
            yield _from_row(cells.cells, text_column, f"{file}:{number}", cells.place)
    elif kind == "docx":
        yield Document(read_docx(file), str(file))
    else:
        documents = conll.read_conll(file) or [(None, [])]
        for number, (name, lines) in enumerate(documents, 1):
            usual = f"{file}:{number}" if len(documents) > 1 else str(file)
            yield from_sentences(
                [[x.cells[0] for x in sentence] for sentence in lines], name or usual
            )


def _from_row(row: dict[str, Any], text_column: str, usual_id: str, place: str) -> Document:
    columns = {key: value for key, value in row.items() if key}

    def take(name: str) -> Any:
        keys = (
            [name] if name in columns else [k for k in columns if k.casefold() == name.casefold()]
        )
        return columns.pop(keys[0]) if keys else None

    text, name = take(text_column), take("id")
    if not isinstance(text, str):
        raise DeepMetError(f'{place}: there is no string under the key "{text_column}"')
    return Document(text, usual_id if name in (None, "") else name, columns)


def from_sentences(sentences: Sequence[Sequence[str]], name: Any = None) -> Document:
    """A document whose tokens and sentences are kept as they are given."""
    texts: list[str] = []
    tokens: list[list[Token]] = []
    at = 0
    for sentence in sentences:
        text, spans = detokenize(sentence)
        tokens.append([(t, at + a, at + b) for t, (a, b) in zip(sentence, spans, strict=True)])
        texts.append(text)
        at += len(text) + 1
    return Document("\n".join(texts), name, tokens=tokens)
