"""Metaphors in their contexts."""

from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

from deepmet.analysis import Analysis
from deepmet.lemmas import lemma
from deepmet.study.counts import counted


class Line(NamedTuple):
    """One use of a word."""

    id: Any
    left: str
    word: str
    right: str
    score: float | None
    metaphor: bool


ORDERS: dict[str, Callable[[Line], Any]] = {
    "text": lambda line: 0,
    "score": lambda line: -(line.score or 0),
    "left": lambda line: line.left.casefold().split()[::-1],
    "right": lambda line: line.right.casefold().split(),
}


def concordance(
    analyses: Iterable[Analysis],
    word: str | None = None,
    pos: str | None = None,
    literal_too: bool = False,
    order: str = "text",
    reach: int = 45,
) -> list[Line]:
    """The metaphorical uses of any form of a word or, without a word, of all words."""
    lines = []
    for analysis in analyses:
        language = analysis.model.language
        for use in counted(analysis, pos):
            if not (use.metaphor or literal_too):
                continue
            forms = {use.text.lower(), lemma(use.text, use.pos, language)} if word else set()
            if not word or forms & {word.lower(), lemma(word, use.pos, language)}:
                left, right = analysis.around(use, reach)
                lines.append(Line(analysis.id, left, use.text, right, use.score, use.metaphor))
    return sorted(lines, key=ORDERS[order])
