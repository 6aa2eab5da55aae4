"""Read word vectors in word2vec's text and binary formats."""

import re
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import IO
from zipfile import BadZipFile, ZipFile

import numpy as np
from numpy.typing import NDArray

from deepmet.errors import DeepMetError, first_line
from deepmet.inputs.text import opened

type Vector = NDArray[np.float32]


def read_word2vec(path: Path) -> dict[str, Vector]:
    """The vectors of a text or binary file, gzipped or not, or of a RusVectōrēs archive."""
    binary = not {".bin", ".zip"}.isdisjoint(map(str.lower, path.suffixes))
    with opened(path) as file:
        try:
            if path.suffix.lower() == ".zip":
                with ZipFile(file) as archive, archive.open("model.bin") as member:
                    entries = _entries(member, binary)
            else:
                entries = _entries(file, binary)
        except (ValueError, EOFError, KeyError, BadZipFile, zlib.error) as error:
            raise DeepMetError(
                f"{path} is no word2vec file (a binary one must end in .bin): {first_line(error)}"
            ) from error
    # The commonest words come first, so a word that is repeated keeps its first vector.
    return dict(reversed(entries))


def _entries(file: IO[bytes], binary: bool) -> list[tuple[str, Vector]]:
    header = file.readline().decode("utf-8-sig")
    if not (shape := re.fullmatch(r"\s*(\d+)\s+([1-9]\d*)\s*", header)):
        raise ValueError("its first line must give the number of words and of dimensions")
    count, size = map(int, shape.groups())
    entries = list(_binary(file.read(), size) if binary else _text(file, size))
    if len(entries) != count:
        raise ValueError(f"it announces {count} words and holds {len(entries)}")
    return entries


def _text(file: IO[bytes], size: int) -> Iterator[tuple[str, Vector]]:
    for line in filter(bytes.strip, file):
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
