"""Read word vectors in word2vec's text and binary formats."""

import gzip
import re
import zlib
from collections.abc import Iterator
from pathlib import Path
from zipfile import BadZipFile, ZipFile

import numpy as np
from numpy.typing import NDArray

from deepmet.errors import DeepMetError, first_line

type Vector = NDArray[np.float32]


def read_word2vec(path: Path) -> dict[str, Vector]:
    """The vectors of a text or binary file, gzipped or not, or of a RusVectōrēs archive."""
    binary = not {".bin", ".zip"}.isdisjoint(map(str.lower, path.suffixes))
    try:
        header, _, body = _content(path).partition(b"\n")
        if not (shape := re.fullmatch(r"\s*(\d+)\s+([1-9]\d*)\s*", header.decode("utf-8-sig"))):
            raise ValueError("its first line must give the number of words and of dimensions")
        count, size = map(int, shape.groups())
        entries = list((_binary if binary else _text)(body, size))
        if len(entries) != count:
            raise ValueError(f"it announces {count} words and holds {len(entries)}")
    except (ValueError, EOFError, KeyError, BadZipFile, gzip.BadGzipFile, zlib.error) as error:
        raise DeepMetError(
            f"{path} is no word2vec file (a binary one must end in .bin): {first_line(error)}"
        ) from error
    # The commonest words come first, so a word that is repeated keeps its first vector.
    return dict(reversed(entries))


def _content(path: Path) -> bytes:
    if path.suffix.lower() == ".zip":
        with ZipFile(path) as archive:
            return archive.read("model.bin")
    content = path.read_bytes()
    return gzip.decompress(content) if path.suffix.lower() == ".gz" else content


def _text(body: bytes, size: int) -> Iterator[tuple[str, Vector]]:
    for line in filter(bytes.strip, body.splitlines()):
        word, *numbers = line.split()
        if len(numbers) != size:
            raise ValueError(f"{word.decode()!r} has {len(numbers)} numbers, not {size}")
        yield word.decode(), np.array(numbers, dtype=np.float32)


def _binary(body: bytes, size: int) -> Iterator[tuple[str, Vector]]:
    """Each word is followed by a space and its numbers. Some writers add a line break."""
    at = 0
    while (space := body.find(b" ", at)) >= 0:
        yield body[at:space].lstrip(b"\n").decode(), np.frombuffer(body, "<f4", size, space + 1)
        at = space + 1 + 4 * size
    if body[at:].strip():
        raise ValueError("it ends within a word")
