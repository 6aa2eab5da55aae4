"""Badryzlova and Panicheva's Russian corpus: lone sentences, each with one labelled verb."""

from pathlib import Path

from deepmet.corpora.annotations import AnnotatedSentence
from deepmet.corpora.verb_sets import one_verb
from deepmet.errors import require_extra
lazy from deepmet.russian.sentences import read_examples


def read_russian_verbs(path: Path) -> list[AnnotatedSentence]:
    """Find each sentence's verb. Its infinitive is the genre, so that folds can hold verbs out."""
    require_extra("ru", "The Russian corpus")
    sentences = []
    for number, (use, label) in enumerate(read_examples(path), 1):
        sentences.append(one_verb(path.stem, number, use.tokens, use.position, label))
        sentences[-1].genre = use.verb
    return sentences
