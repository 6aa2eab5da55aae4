"""A review sheet as a corpus: its labelled words, each in its sentence."""

from pathlib import Path

from deepmet.corpora.annotations import AnnotatedSentence
from deepmet.corpora.word_table import Labelled, lone_sentences
from deepmet.errors import DeepMetError
from deepmet.study.sheets import read_sheet


def read_review_sheet(path: Path) -> list[AnnotatedSentence]:
    """Read the rows that have a label. Every other word stays unlabelled."""
    found = []
    for row in read_sheet(path):
        if not row.context:
            raise DeepMetError(f"{row.place}: the context no longer holds the row's [[word]]")
        left, word, _ = row.context
        span = len(left), len(left) + len(word)
        # The key keeps apart two places where the same sentence stands.
        name, _, start = row.key.rpartition("@")
        origin = f"{name}@{int(start) - len(left)}" if start.isdecimal() else ""
        found.append(Labelled("".join(row.context), span, row.label, row.place, origin=origin))
    if not found:
        raise DeepMetError(f"{path} has no label yet")
    return lone_sentences(path.stem, found)
