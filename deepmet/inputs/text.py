"""The one way in for text, and the limits on what is read."""

import gzip
import io
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, BinaryIO
from zipfile import BadZipFile, ZipFile

from charset_normalizer import from_bytes

from deepmet.errors import DeepMetError

ENCODINGS = ["utf_8", "utf_16", "cp1252", "cp1251"]
MB = 1 << 20
# What is held in memory whole: a file, or a line of a file that is read line by line.
MOST_BYTES = 500 * MB
# A file that is read line by line shows its encoding within this much.
HEAD_BYTES = 16 * MB


def _encoding(data: bytes, place: str) -> str:
    # The usual threshold takes a short text with much punctuation for noise.
    matches = from_bytes(data, cp_isolation=ENCODINGS, threshold=100, preemptive_behaviour=False)
    # Valid UTF-8 is UTF-8, though a few emoji can look more like Russian.
    match = max(matches, key=lambda match: "utf_8" in match.could_be_from_charset, default=None)
    if match is None or str(match).count("\0") > len(data) / 4:
        raise DeepMetError(f"{place} is not text in UTF-8, UTF-16, Windows-1252 or Windows-1251")
    return "utf_8_sig" if "utf_8" in match.could_be_from_charset else match.encoding


def decode(data: bytes, place: str) -> str:
    """Turn the bytes of a text file into text."""
    return data.decode(_encoding(data, place))


def check_size(size: int, place: Any, most: int | None = None) -> None:
    """Refuse more than can safely be held in memory."""
    if size > (most := most or MOST_BYTES):
        raise DeepMetError(f"{place} is over the limit of {most // MB:,} MB: split it up")


def read_stream(stream: BinaryIO, place: str) -> str:
    """All the text of an open file. It is read in steps, so that an endless one is refused."""
    data = io.BytesIO()
    while block := stream.read(HEAD_BYTES):
        data.write(block)
        check_size(data.tell(), place)
    return decode(data.getvalue(), place)


def read_text(path: Path) -> str:
    """A file's text, with its line ends as they are."""
    with opened(path) as file:
        check_size(path.stat().st_size, path)
        return read_stream(file, str(path))


def read_lines(path: Path, any_length: bool = False) -> Iterator[str]:
    """A file of any size, a line at a time. Only CR and LF end a line."""
    if not path.is_file():
        yield from split_lines(read_text(path))  # A pipe cannot be read twice.
        return
    with opened(path) as file:
        head = file.read(HEAD_BYTES)
        if len(head) == HEAD_BYTES:
            # Cut after a space, which splits no character, and at an even length for UTF-16.
            end = head.rfind(b" ") + 1
            head = head[: end - end % 2]
        file.seek(0)
        text = io.TextIOWrapper(file, _encoding(head, str(path)), newline="")
        try:
            while line := text.readline(-1 if any_length else MOST_BYTES + 1):
                check_size(0 if any_length else len(line), f"a line of {path}")
                yield line
        except UnicodeDecodeError as error:
            raise DeepMetError(
                f"{path} does not keep to the encoding of its start: save it as UTF-8"
            ) from error


def split_lines(text: str) -> Iterator[str]:
    """The same for a text."""
    return io.StringIO(text, newline="")


def check_archive(path: Path, most_markup: int) -> None:
    """Refuse a Word file or a workbook that would unpack to too much, before it is unpacked."""
    check_size(path.stat().st_size, path)
    try:
        with ZipFile(path) as archive:
            sizes = {part.filename: part.file_size for part in archive.infolist()}
    except BadZipFile:
        return  # An old .xls is no archive, and each reader names a damaged file itself.
    markup = sum(size for name, size in sizes.items() if name.lower().endswith(".xml"))
    check_size(markup, f"the XML in {path}", most_markup)
    check_size(sum(sizes.values()) - markup, f"the content of {path}")


@contextmanager
def opened(path: Path) -> Iterator[Any]:
    """A file's bytes, unpacked if its name ends in .gz."""
    try:
        with (gzip.open if path.suffix.lower() == ".gz" else open)(path, "rb") as file:
            yield file
    except (EOFError, zlib.error, gzip.BadGzipFile) as error:
        raise DeepMetError(f"{path} is no whole gzip file: {error}") from error
