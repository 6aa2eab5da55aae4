"""MOH-X and TroFi: lone sentences, each with one labelled verb."""

from collections.abc import Sequence
from pathlib import Path

from deepmet.corpora.annotations import NO_TRACK, VERB, AnnotatedSentence, from_tokens
from deepmet.errors import DeepMetError
from deepmet.inputs.labels import UNLABELLED, parse_label
from deepmet.inputs.tables import read_table
from processing_deepmet import is_word


def read_verb_set(path: Path) -> list[AnnotatedSentence]:
    """Read the columns `sentence`, `verb_idx` (whitespace tokens, from 0) and `label`."""
    sentences = []
    for number, row in enumerate(read_table(path, ["sentence", "verb_idx", "label"]), 1):
        tokens, index = row["sentence"].split(), row.whole_number("verb_idx")
        if not is_word("".join(tokens[index : index + 1])):
            raise DeepMetError(f"{row.place}: verb_idx {index} points at no word of the sentence")
        label = parse_label(row["label"], row.place)
        sentences.append(one_verb(path.stem, number, tokens, index, label))
    return sentences


def one_verb(
    document: str, number: int, tokens: Sequence[str], index: int, label: int
) -> AnnotatedSentence:
    """A lone sentence in which only the token at `index` has a label."""
    sentence = from_tokens(document, str(number), tokens, [UNLABELLED] * len(tokens))
    sentence.lone = True
    for word in sentence.words:
        word.track = NO_TRACK
        if word.position == index + 1:
            word.label, word.track = label, VERB
    return sentence
