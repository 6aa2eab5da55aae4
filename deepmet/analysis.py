"""The result of tagging one text."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True, slots=True)
class Word:
    """A word and its verdict.

    Args:
        text: The word as typed, always equal to `analysis.text[start:end]`.
        start: Its first character in the text.
        end: The character past its last.
        sentence: The number of its sentence, from 0.
        pos: Its Universal POS tag. None only from a model trained without POS.
        score: The probability that it is used metaphorically. None for a word in a script that
            the model was not trained on.
        metaphor: Whether the score is at least α.
    """

    text: str
    start: int
    end: int
    sentence: int
    pos: str | None
    score: float | None
    metaphor: bool


@dataclass(frozen=True, slots=True)
class Analysis:
    """A text and all its words, in order and without punctuation."""

    text: str
    words: list[Word]

    @property
    def metaphors(self) -> list[Word]:
        """The metaphor-related words."""
        return [word for word in self.words if word.metaphor]

    def runs(self) -> Iterator[tuple[str, bool]]:
        """The whole text in pieces, each with whether it is a metaphor-related word."""
        at = 0
        for word in self.metaphors:
            yield self.text[at : word.start], False
            yield word.text, True
            at = word.end
        yield self.text[at:], False

    def to_dict(self) -> dict[str, Any]:
        """The text and its words as plain data, as in the JSON Lines output."""
        keys = Word.__match_args__
        words = [{key: getattr(word, key) for key in keys} for word in self.words]
        return {"text": self.text, "words": words}
