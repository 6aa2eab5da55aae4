"""A user's own CoNLL files: a token on each line, with its label in the last column."""

import re
from collections.abc import Iterator
from pathlib import Path

from deepmet.corpora.annotations import UNLABELLED, AnnotatedSentence, from_tokens, parse_label
from deepmet.corpora.marked import document_name
from deepmet.errors import DeepMetError
from deepmet.files import list_files, read_text

NEW_DOCUMENT = re.compile(r"-DOCSTART-|#\s*newdoc\b")
SPAN_PREFIX = re.compile(r"^[BIESUL]-", re.IGNORECASE)
TOKEN_NUMBER = re.compile(r"\d+([-.]\d+)?")

Line = tuple[str, list[str]]


def read_conll(path: Path) -> list[AnnotatedSentence]:
    """Read a file, or each CoNLL file of a folder. The tokens are kept as they are."""
    sentences = []
    for file in list_files(path, [".conll", ".conllu", ".tsv", ".txt"]):
        blocks = list(_blocks(file))
        lines = [cells for _, block in blocks for _, cells in block]
        numbered = all(len(cells) > 2 and TOKEN_NUMBER.fullmatch(cells[0]) for cells in lines)
        for number, (part, block) in enumerate(blocks, 1):
            # CoNLL-U's ranges and empty nodes only repeat other tokens.
            block = [line for line in block if not numbered or line[1][0].isdecimal()]
            for place, cells in block:
                if len(cells) != len(lines[0]):
                    raise DeepMetError(f"{place}: {len(cells)} columns, not {len(lines[0])}")
            document = document_name(file, path) + (f"#{part}" if part else "")
            tokens = [cells[numbered] for _, cells in block]
            sentences.append(from_tokens(document, str(number), tokens, list(map(_label, block))))
    return sentences


def _label(line: Line) -> int:
    place, cells = line
    return parse_label(SPAN_PREFIX.sub("", cells[-1]), place) if cells[1:] else UNLABELLED


def _blocks(file: Path) -> Iterator[tuple[int, list[Line]]]:
    """Each sentence's lines, with the number of its document in the file."""
    part = 0
    block: list[Line] = []
    for number, line in enumerate([*read_text(file).splitlines(), ""], 1):
        new_document = NEW_DOCUMENT.match(line)
        if new_document or not line.strip():
            if block:
                yield part, block
            block = []
            part += bool(new_document)
        # Comments stand above a sentence. A line with a label is a token, such as a hashtag.
        elif block or not line.startswith("#") or re.fullmatch(r"#\S*(\t.*|\s+[01O_])", line):
            cells = [cell.strip() for cell in line.split("\t")] if "\t" in line else line.split()
            block.append((f"{file}, line {number}", cells))
