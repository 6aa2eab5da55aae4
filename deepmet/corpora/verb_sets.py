"""MOH-X and TroFi: lone sentences, each with one labelled verb."""

from pathlib import Path

from deepmet.corpora.annotations import NO_TRACK, VERB, AnnotatedSentence, from_tokens
from deepmet.errors import DeepMetError
from deepmet.inputs.labels import UNLABELLED, parse_label
from deepmet.inputs.tables import read_table


def read_verb_set(path: Path) -> list[AnnotatedSentence]:
    """Read the columns `sentence`, `verb_idx` (whitespace tokens, from 0) and `label`."""
    sentences = []
    for number, row in enumerate(read_table(path, ["sentence", "verb_idx", "label"]), 1):
        tokens, index = row["sentence"].split(), row.whole_number("verb_idx")
        sentence = from_tokens(path.stem, str(number), tokens, [UNLABELLED] * len(tokens))
        sentence.lone = True
        for word in sentence.words:
            word.track = NO_TRACK
        verb = next((word for word in sentence.words if word.position == index + 1), None)
        if verb is None:
            raise DeepMetError(f"{row.place}: verb_idx {index} points at no word of the sentence")
        verb.label, verb.track = parse_label(row["label"], row.place), VERB
        sentences.append(sentence)
    return sentences
