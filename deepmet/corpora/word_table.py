"""A user's own table, with a sentence, a word in it and a label on each row."""

from collections.abc import Iterable
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from deepmet.corpora.annotations import AnnotatedSentence, AnnotatedWord, language_of
from deepmet.errors import DeepMetError
from deepmet.inputs.labels import UNLABELLED, parse_label
from deepmet.inputs.tables import Row, read_table
from processing_deepmet import Span, find_query, split_sentences, word_spans


class Labelled(NamedTuple):
    """A label for one span of a sentence. Equal sentences of another `origin` are kept apart."""

    sentence: str
    span: Span
    label: int
    place: str
    genre: str = ""
    origin: str = ""


def read_word_table(path: Path) -> list[AnnotatedSentence]:
    """Read the columns `sentence`, `word` and `label`, and `occurrence` and `genre` if present."""
    rows = (
        Labelled(r["sentence"], _locate(r), parse_label(r["label"], r.place), r.place, r["genre"])
        for r in read_table(path, ["sentence", "word", "label"])
    )
    return lone_sentences(path.stem, rows)


def lone_sentences(document: str, rows: Iterable[Labelled]) -> list[AnnotatedSentence]:
    """Gather the labels of each sentence. Its other words are unlabelled."""
    groups: dict[tuple[str, str], list[Labelled]] = {}
    for row in rows:
        groups.setdefault((row.sentence, row.origin), []).append(row)
    sentences = []
    for number, ((text, _), own) in enumerate(groups.items(), 1):
        labels: dict[Span, int] = {}
        for row in own:
            if row.label != UNLABELLED and labels.setdefault(row.span, row.label) != row.label:
                raise DeepMetError(f"{row.place}: an earlier row gives this word the other label")
        others = [
            w for w in _words(text) if not any(w[0] < end and start < w[1] for start, end in labels)
        ]
        words = [
            AnnotatedWord(*span, position, labels.get(span, UNLABELLED))
            for position, span in enumerate(sorted([*labels, *others]), 1)
        ]
        sentences.append(AnnotatedSentence(document, str(number), text, words, own[0].genre, True))
    return sentences


@lru_cache(maxsize=1024)
def _words(text: str) -> list[Span]:
    return word_spans(split_sentences(text, language_of(text)))


def _locate(row: Row) -> Span:
    word = row["word"]
    found = find_query(row["sentence"], word, _words(row["sentence"]))
    if not found:
        raise DeepMetError(f"{row.place}: the sentence does not hold {word!r}")
    if len(found) > 1 and not row["occurrence"]:
        raise DeepMetError(
            f"{row.place}: the sentence holds {word!r} {len(found)} times: "
            "say which in a column named occurrence (1 for the first)"
        )
    occurrence = row.whole_number("occurrence") if row["occurrence"] else 1
    if not 1 <= occurrence <= len(found):
        raise DeepMetError(f"{row.place}: occurrence must be from 1 to {len(found)}")
    return found[occurrence - 1]
