"""A user's own table, with a sentence, a word in it and a label on each row."""

from pathlib import Path

from deepmet.corpora.annotations import UNLABELLED, AnnotatedSentence, AnnotatedWord, parse_label
from deepmet.errors import DeepMetError
from deepmet.tables import Row, read_table
from processing_deepmet import Span, find_query, split_sentences, word_spans


def read_word_table(path: Path, language: str = "en") -> list[AnnotatedSentence]:
    """Read the columns `sentence`, `word` and `label`, and `occurrence` and `genre` if present."""
    by_text: dict[str, list[Row]] = {}
    for row in read_table(path, ["sentence", "word", "label"]):
        by_text.setdefault(row["sentence"], []).append(row)
    sentences = []
    for number, (text, rows) in enumerate(by_text.items(), 1):
        tokens = word_spans(split_sentences(text, language))
        labels: dict[Span, int] = {}
        for row in rows:
            span, label = _locate(row, tokens), parse_label(row["label"], row.place)
            if label != UNLABELLED and labels.setdefault(span, label) != label:
                raise DeepMetError(f"{row.place}: an earlier row gives this word the other label")
        others = [
            t for t in tokens if not any(t[0] < end and start < t[1] for start, end in labels)
        ]
        words = [
            AnnotatedWord(*span, position, labels.get(span, UNLABELLED))
            for position, span in enumerate(sorted([*labels, *others]), 1)
        ]
        genre = rows[0]["genre"]
        sentences.append(AnnotatedSentence(path.stem, str(number), text, words, genre, lone=True))
    return sentences


def _locate(row: Row, tokens: list[Span]) -> Span:
    word = row["word"]
    found = find_query(row["sentence"], word, tokens)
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
