"""What every corpus reader gives: sentences as people type them, with labelled words."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass

from deepmet.inputs.detokenize import detokenize
from deepmet.inputs.labels import UNLABELLED
from processing_deepmet import ALPHANUMERIC, CYRILLIC, is_word, plain_russian

# The Verb track's targets are in the All-POS track too. Words on no track are never scored.
VERB, ALL_POS, NO_TRACK = "verb", "all_pos", "none"
CONTENT_POS = {"VERB", "NOUN", "PROPN", "ADJ", "ADV"}


@dataclass
class AnnotatedWord:
    """A query in its sentence. `position` counts tokens from 1; no `track` means "by its POS"."""

    start: int
    end: int
    position: int
    label: int
    track: str | None = None


@dataclass
class AnnotatedSentence:
    """A sentence of a document. A `lone` sentence has no neighbours."""

    document: str
    id: str
    text: str
    words: list[AnnotatedWord]
    genre: str = ""
    lone: bool = False

    def word_id(self, word: AnnotatedWord) -> str:
        """A word's id, in the form that the shared task uses."""
        return f"{self.document}_{self.id}_{word.position}"

    def unlabel(self) -> None:
        """Mark the sentence as one that nobody annotated."""
        for word in self.words:
            word.label = UNLABELLED


type Splits = dict[str, list[AnnotatedSentence]]


def from_tokens(
    document: str, sentence_id: str, tokens: Sequence[str], labels: Sequence[int]
) -> AnnotatedSentence:
    """Join a tokenised sentence as people would type it. Punctuation is no query."""
    text, spans = detokenize(tokens)
    words = [
        AnnotatedWord(start, end, position, label)
        for position, ((start, end), label) in enumerate(zip(spans, labels, strict=True), 1)
        if is_word(text[start:end])
    ]
    return AnnotatedSentence(document, sentence_id, text, words)


def language_of(text: str) -> str:
    """Russian if most letters are Cyrillic, and otherwise English."""
    return "ru" if len(CYRILLIC.findall(text)) > sum(map(str.isalpha, text)) / 2 else "en"


def wording(text: str) -> str:
    """A key that duplicates share, whatever their case, spacing and punctuation."""
    letters = "".join(ALPHANUMERIC.findall(plain_russian(text).casefold()))
    return hashlib.sha256(letters.encode()).hexdigest()[:16]
