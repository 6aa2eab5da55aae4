import gzip
import struct
import zipfile

import pytest

from deepmet import DeepMetError
from deepmet.russian.word2vec import read_word2vec

# The bytes of the last two numbers hold spaces and line breaks.
VECTORS = {"съесть_VERB": [2.0, -0.5], "мёд": list(struct.unpack("<2f", b"\n\n ?  \n?"))}
TEXT = "2 2\n" + "".join(f"{word} {x!r} {y!r} \n" for word, (x, y) in VECTORS.items())


def binary(end=b""):
    entries = (f"{word} ".encode() + struct.pack("<2f", *v) + end for word, v in VECTORS.items())
    return b"2 2\n" + b"".join(entries)


def read(path):
    return {word: vector.tolist() for word, vector in read_word2vec(path).items()}


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("v.vec", TEXT.encode()),
        ("v.txt", TEXT.replace("\n", "\r\n\r\n").replace(" ", "\t").encode("utf-8-sig")),
        ("v.vec.gz", gzip.compress(TEXT.encode(), mtime=0)),
        ("v.bin", binary()),
        ("V.BIN", binary(b"\n")),
        ("v.bin.gz", gzip.compress(binary(), mtime=0)),
    ],
)
def test_every_form_gives_the_same_vectors(name, content, tmp_path):
    (tmp_path / name).write_bytes(content)
    assert read(tmp_path / name) == VECTORS


def test_a_rusvectores_archive(tmp_path):
    with zipfile.ZipFile(tmp_path / "v.zip", "w") as archive:
        archive.writestr("model.bin", binary())
    assert read(tmp_path / "v.zip") == VECTORS


def test_a_repeated_word_keeps_its_first_vector(tmp_path):
    (tmp_path / "v.vec").write_text("2 1\nда 1\nда 2\n")
    assert read(tmp_path / "v.vec") == {"да": [1]}


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("v.vec", b"", "first line"),
        ("v.vec", b"a 0.1 0.2\n", "first line"),
        ("v.vec", b"2 2\na 0.1 0.2\n", "announces 2 words and holds 1"),
        ("v.vec", b"1 1\na 0.1\nb 0.2\n", "announces 1 words and holds 2"),
        ("v.vec", b"1 2\na 0.1\n", "'a' has 1 numbers, not 2"),
        ("v.vec", binary(), "must end in .bin"),
        ("v.bin", binary()[:-1], "no word2vec file"),
        ("v.bin", binary() + b"cut", "ends within a word"),
        ("v.vec.gz", TEXT.encode(), "gzipped"),
        ("v.vec.gz", gzip.compress(TEXT.encode(), mtime=0)[:-9], "ended before"),
        ("v.zip", binary(), "zip file"),
    ],
)
def test_a_damaged_file_is_refused(name, content, cause, tmp_path):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(DeepMetError, match=cause):
        read_word2vec(tmp_path / name)
