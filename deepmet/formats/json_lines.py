"""JSON Lines: a line for each document. It holds all of an analysis, so a study is kept in it."""

import json
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, BinaryIO

from deepmet.analysis import Analysis, Document, Provenance, Word, with_verbal_metaphor
from deepmet.errors import DeepMetError
from deepmet.inputs.documents import from_json, json_lines
from deepmet.inputs.text import read_lines

# Some readers end a line at these, which JSON itself allows in a string.
LINE_ENDS = re.compile("[\x7f-\x9f\u2028\u2029]")
# Characters of a text that are encoded at once.
PIECE = 1 << 20


def write(analyses: Iterable[Analysis], stream: BinaryIO) -> None:
    """One line for each document, empty ones too."""
    for analysis in analyses:
        write_line(analysis, analysis.model, [analysis.words], stream)


def write_line(
    document: Document, model: Provenance, parts: Iterable[list[Word]], stream: BinaryIO
) -> None:
    """Write a document part by part, so that a huge text's line is never in memory whole."""
    stream.write(b'{"id": ' + _encode(document.id) + b', "text": "')
    for start in range(0, len(document.text), PIECE):
        stream.write(_encode(document.text[start : start + PIECE])[1:-1])
    about = {"model": vars(model)}
    about |= {key: value for key in ("columns", "tokens") if (value := getattr(document, key))}
    stream.write(b'", ' + _encode(about)[1:-1] + b', "words": [')
    sentences: list[int] = []
    for number, words in enumerate(filter(None, parts)):
        stream.write(b", " * bool(number) + _encode(list(map(_as_dict, words)))[1:-1])
        sentences += with_verbal_metaphor(words)
    stream.write(b'], "verbal_metaphor_sentences": ' + _encode(sentences) + b"}\n")


def read(path: str | Path) -> Iterator[Analysis]:
    """Read a study back from the JSON Lines that `deepmet tag` wrote."""
    path = Path(path)
    for number, row in json_lines(read_lines(path, any_length=True), path):
        try:
            words = [Word(**word) for word in row["words"]]
            analysis = Analysis.of(from_json(row), words, Provenance(**row["model"]))
            if any(analysis.text[word.start : word.end] != word.text for word in words):
                raise ValueError("the text was changed after it was tagged")
        except (KeyError, TypeError, ValueError) as error:
            raise DeepMetError(
                f"{path}, line {number}: not as `deepmet tag -o FILE.jsonl` writes it ({error})"
            ) from error
        yield analysis


def _as_dict(word: Word) -> dict[str, Any]:
    row = {
        "text": word.text,
        "start": word.start,
        "end": word.end,
        "sentence": word.sentence,
        "pos": word.pos,
        "score": word.score,
        "metaphor": word.metaphor,
    }
    return row | {"reviewed": True} if word.reviewed else row


def _encode(value: Any) -> bytes:
    text = LINE_ENDS.sub(lambda c: f"\\u{ord(c[0]):04x}", json.dumps(value, ensure_ascii=False))
    return text.encode("utf-8", "backslashreplace")
