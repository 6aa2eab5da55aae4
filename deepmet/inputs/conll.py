"""CoNLL files: a token on each line, and a blank line after each sentence."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from deepmet.errors import DeepMetError
from deepmet.inputs.text import read_text

SUFFIXES = (".conll", ".conllu")
NEW_DOCUMENT = re.compile(r"-DOCSTART-|#\s*newdoc\b(?:\s+id\s*=\s*(?P<id>.*\S))?")
# Comments stand above a sentence. A line with more columns is a token, such as a hashtag.
HASH_TOKEN = re.compile(r"#\S*(\t.*|\s+[01O_])")
TOKEN_NUMBER = re.compile(r"\d+([-.]\d+)?")


@dataclass
class Line:
    """A token's columns, from the token itself on, and its file and line for messages."""

    cells: list[str]
    place: str


def read_conll(file: Path) -> list[tuple[str | None, list[list[Line]]]]:
    """Each document's own id, if it has one, and its sentences."""
    documents = [document for document in _documents(file) if document[1]]
    lines = [line for _, sentences in documents for sentence in sentences for line in sentence]
    for line in lines:
        if len(line.cells) != len(lines[0].cells):
            raise DeepMetError(
                f"{line.place}: {len(line.cells)} columns, not {len(lines[0].cells)}"
            )
    if all(len(line.cells) > 2 and TOKEN_NUMBER.fullmatch(line.cells[0]) for line in lines):
        for sentence in (sentence for _, sentences in documents for sentence in sentences):
            # CoNLL-U's ranges and empty nodes only repeat other tokens.
            sentence[:] = [Line(x.cells[1:], x.place) for x in sentence if x.cells[0].isdecimal()]
    return documents


def _documents(file: Path) -> Iterator[tuple[str | None, list[list[Line]]]]:
    name, in_sentence = None, False
    sentences: list[list[Line]] = []
    for number, line in enumerate(read_text(file).splitlines(), 1):
        if new := NEW_DOCUMENT.match(line):
            yield name, sentences
            name, sentences, in_sentence = new["id"], [], False
        elif not line.strip():
            in_sentence = False
        elif in_sentence or not line.startswith("#") or HASH_TOKEN.fullmatch(line):
            if not in_sentence:
                sentences.append([])
            cells = [cell.strip() for cell in line.split("\t")] if "\t" in line else line.split()
            sentences[-1].append(Line(cells, f"{file}, line {number}"))
            in_sentence = True
    yield name, sentences
