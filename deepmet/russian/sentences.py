"""Badryzlova and Panicheva's corpus, or any table of sentences that each hold a named verb."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from razdel import tokenize

from deepmet.errors import DeepMetError, notify
from deepmet.inputs.documents import read_documents
from deepmet.inputs.labels import UNLABELLED, parse_label
from deepmet.inputs.tables import SUFFIXES, NoHeader, Row, read_table
from deepmet.russian.morphology import head_verb, verbs_of
from processing_deepmet import plain_russian, split_sentences


class VerbUse(NamedTuple):
    """A sentence as tokens in plain spelling, and which of them is the verb that is asked about."""

    tokens: tuple[str, ...]
    position: int
    verb: str


class Example(NamedTuple):
    """A row of a table. Its label is -1 where it has none."""

    use: VerbUse
    label: int


def verb_use(sentence: str, verb: str, place: str = "") -> VerbUse:
    """Find the first use of a verb, given in any form, in a sentence."""
    tokens, verb = _tokens(sentence), head_verb(verb)
    position = next((at for at, token in enumerate(tokens) if verb in verbs_of(token)), None)
    if position is None:
        raise DeepMetError(f"{place or sentence}: the sentence holds no form of {verb}")
    return VerbUse(tokens, position, verb)


def read_examples(path: str | Path) -> list[Example]:
    """Read the columns `sentence`, `verb` and `label`, or the corpus's own."""
    return [Example(_use(row), parse_label(row["label"], row.place)) for row in _rows(Path(path))]


def read_labelled(path: str | Path) -> list[Example]:
    """The rows that have a label. The others are counted on standard error."""
    examples = read_examples(path)
    labelled = [example for example in examples if example.label != UNLABELLED]
    if not labelled:
        raise DeepMetError(f"{path} has no row with a label")
    if blank := len(examples) - len(labelled):
        notify(f"Left out of {path}: {blank:,} rows without a label")
    return labelled


def read_uses(path: Path, verbs: Sequence[str]) -> list[tuple[VerbUse, str]]:
    """A table's rows or, in texts, each use of these verbs. Each comes with its sentence."""
    if path.suffix.lower() in SUFFIXES:
        return [(_use(row), row["sentence"]) for row in _rows(path)]
    found = []
    for document in read_documents(path):
        for sentence in split_sentences(document.text, "ru"):
            tokens = _tokens(sentence.text)
            for at, token in enumerate(tokens):
                known = [verb for verb in verbs_of(token) if verb in verbs]
                found += [(VerbUse(tokens, at, verb), sentence.text) for verb in known[:1]]
    if not found:
        notify(f"{path} holds none of the model's verbs: {', '.join(verbs)}")
    return found


def _tokens(sentence: str) -> tuple[str, ...]:
    return tuple(token.text for token in tokenize(plain_russian(sentence)))


def _use(row: Row) -> VerbUse:
    return verb_use(row["sentence"], row["verb"], row.place)


def _rows(path: Path) -> list[Row]:
    try:
        rows = read_table(path, ["class", "sentid", "sent"])
    except NoHeader:
        return read_table(path, ["sentence", "verb"])
    return [
        Row(
            {"sentence": r["sent"], "verb": r["sentid"].split("#")[0], "label": r["class"]}, r.place
        )
        for r in rows
    ]
