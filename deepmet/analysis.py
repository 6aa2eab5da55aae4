"""A text to tag, and the result of tagging it."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from itertools import groupby, pairwise
from typing import Any

# A token as its file spelt it, and its start and end in the text.
type Token = tuple[str, int, int]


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
        metaphor: Whether the score is at least α or, once reviewed, the reviewer's label.
        reviewed: Whether a reviewer has labelled it.
    """

    text: str
    start: int
    end: int
    sentence: int
    pos: str | None
    score: float | None
    metaphor: bool
    reviewed: bool = False


@dataclass(frozen=True)
class Provenance:
    """What a study cites: the model, a digest of its weights, α, and what ran it."""

    name: str
    version: str
    language: str
    alpha: float
    backend: str
    deepmet: str

    def __str__(self) -> str:
        return (
            f"DeepMet {self.deepmet}, model {self.name} version {self.version}, "
            f"alpha {self.alpha}, {self.backend}"
        )


@dataclass(frozen=True)
class Document:
    """A text, its id, and other columns such as author or year.

    `tokens` holds the tokens of each sentence, for a text that came already split.
    """

    text: str
    id: Any = None
    columns: dict[str, Any] = field(default_factory=dict)
    tokens: list[list[Token]] | None = None


@dataclass(frozen=True, kw_only=True)
class Analysis(Document):
    """A document with all its words, in order and without punctuation."""

    words: list[Word]
    model: Provenance

    @classmethod
    def of(cls, document: Document, words: list[Word], model: Provenance) -> Analysis:
        """The analysis of a document."""
        own = document.text, document.id, document.columns, document.tokens
        return cls(*own, words=words, model=model)

    @property
    def metaphors(self) -> list[Word]:
        """The metaphor-related words."""
        return [word for word in self.words if word.metaphor]

    @property
    def verbal_metaphor_sentences(self) -> list[int]:
        """The numbers of the sentences in which a verb is used metaphorically."""
        return with_verbal_metaphor(self.words)

    @cached_property
    def sentences(self) -> list[tuple[int, int]]:
        """The start and end of each sentence, with its punctuation."""
        groups = [list(words) for _, words in groupby(self.words, lambda word: word.sentence)]
        cuts = []
        for before, after in pairwise(groups):
            gap = self.text[before[-1].end : after[0].start]
            opening = re.search(r"\s(\S*)$", gap)
            cuts.append(after[0].start - (len(opening[1]) if opening else 0))
        spans = []
        for start, end in pairwise([0, *cuts, len(self.text)] if groups else []):
            text = self.text[start:end]
            spans.append((end - len(text.lstrip()), start + len(text.rstrip())))
        return spans

    def around(self, word: Word, reach: int = 500) -> tuple[str, str]:
        """A word's sentence before and after it, on one line. "…" shows where `reach` cut it."""
        start, end = self.sentences[word.sentence]
        left = self.text[max(start, word.start - reach) : word.start]
        right = self.text[word.end : min(end, word.end + reach)]
        if word.start - reach > start:
            left = "… " + left.partition(" ")[2]
        if word.end + reach < end:
            right = right.rpartition(" ")[0] + " …"
        return one_line(left), one_line(right)

    def runs(self) -> Iterator[tuple[str, Word | None]]:
        """The whole text in pieces: each metaphor with its word, and what lies between them."""
        at = 0
        for word in self.metaphors:
            yield self.text[at : word.start], None
            yield word.text, word
            at = word.end
        yield self.text[at:], None


def with_verbal_metaphor(words: Iterable[Word]) -> list[int]:
    """The numbers of the sentences in which one of these words is a metaphorical verb."""
    return sorted({word.sentence for word in words if word.metaphor and word.pos == "VERB"})


def one_line(text: str) -> str:
    """The text with one space for each run of spaces, line breaks and control characters."""
    return re.sub(r"[\s\x00-\x1f\x7f-\x9f\ud800-\udfff]+", " ", text)
