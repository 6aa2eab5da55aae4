"""How much metaphor there is, where, and in which lemmas."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from deepmet.analysis import Analysis, Word
from deepmet.errors import DeepMetError
from deepmet.lemmas import lemma
from deepmet.resampling import interval, resampled_totals

Z_95 = 1.959964
NO_VALUE = "(none)"


class Density(NamedTuple):
    """Metaphor-related words per 1,000 words (`rate`), with a 95% interval."""

    group: str
    texts: int
    words: int
    metaphors: int
    rate: float
    low: float
    high: float


class LemmaCount(NamedTuple):
    """How often a lemma is a metaphor, and how often it occurs."""

    lemma: str
    metaphors: int
    uses: int


class KeyLemma(NamedTuple):
    """A lemma's metaphorical uses in two groups, and how firmly they differ."""

    lemma: str
    typical_of: str
    first: int
    second: int
    log_likelihood: float
    log_ratio: float


def column_value(analysis: Analysis, column: str) -> str:
    """A text's value in a column, whatever the case of the column's name."""
    values = (v for name, v in analysis.columns.items() if name.casefold() == column.casefold())
    value = next(values, None)
    return NO_VALUE if value is None else str(value).strip() or NO_VALUE


def counted(analysis: Analysis, pos: str | None = None) -> Iterator[Word]:
    """The words that have a verdict, of one POS if it is given."""
    for word in analysis.words:
        if (word.score is not None or word.reviewed) and (pos is None or word.pos == pos.upper()):
            yield word


def count(
    analyses: Iterable[Analysis], by: str | None = None, pos: str | None = None
) -> list[Density]:
    """The density of metaphor overall, or by "text", by "pos" or by any column."""
    analyses = list(analyses)
    by = by and by.casefold()
    if by not in (None, "text", "pos"):
        _check_column(analyses, str(by))
    groups: dict[str, list[tuple[int, int]]] = defaultdict(list, {} if by else {"all": []})
    for analysis in analyses:
        name = (
            "all"
            if by is None
            else str(analysis.id)
            if by == "text"
            else column_value(analysis, by)
        )
        parts: dict[str, list[bool]] = defaultdict(list, {} if by == "pos" else {name: []})
        for word in counted(analysis, pos):
            parts[word.pos or NO_VALUE if by == "pos" else name].append(word.metaphor)
        for group, verdicts in parts.items():
            groups[group].append((len(verdicts), sum(verdicts)))
    names = groups if by == "text" else sorted(groups)
    return [_density(name, groups[name]) for name in names]


def _density(group: str, texts: list[tuple[int, int]]) -> Density:
    """The interval spans Wilson's and a bootstrap over texts, which few texts make too narrow."""
    words, metaphors = sum(n for n, _ in texts), sum(m for _, m in texts)
    if not words:
        return Density(group, len(texts), 0, 0, 0.0, 0.0, 1000.0)
    spread = Z_95 * math.sqrt(metaphors * (words - metaphors) / words + Z_95**2 / 4)
    bounds = [(metaphors + Z_95**2 / 2 + x) / (words + Z_95**2) for x in (-spread, spread)]
    if len(filled := [text for text in texts if text[0]]) > 1:
        totals = resampled_totals(filled)
        bounds += interval(totals[:, 1] / totals[:, 0])
    rates = (
        1000 * share for share in (metaphors / words, max(0.0, min(bounds)), min(1.0, max(bounds)))
    )
    return Density(group, len(texts), words, metaphors, *rates)


def frequent_lemmas(
    analyses: Iterable[Analysis], limit: int | None = 25, pos: str | None = None
) -> list[LemmaCount]:
    """The lemmas that are most often metaphors."""
    uses, metaphors = _tally(analyses, pos)
    return [LemmaCount(name, number, uses[name]) for name, number in metaphors.most_common(limit)]


def key_lemmas(
    analyses: Iterable[Analysis],
    by: str,
    first: str,
    second: str,
    limit: int | None = 25,
    pos: str | None = None,
) -> list[KeyLemma]:
    """The metaphorical lemmas that best set two values of a column apart, by log-likelihood."""
    analyses = list(analyses)
    _check_column(analyses, by)
    sizes, found = [], []
    for value in (first, second):
        group = [a for a in analyses if column_value(a, by).casefold() == str(value).casefold()]
        uses, metaphors = _tally(group, pos)
        if not uses:
            raise DeepMetError(f"no text with a word to count has {by} = {value}")
        sizes.append(uses.total())
        found.append(metaphors)
    keys = []
    for name in sorted(found[0] | found[1]):
        seen = [metaphors[name] for metaphors in found]
        expected = [size * sum(seen) / sum(sizes) for size in sizes]
        likelihood = 2 * sum(o * math.log(o / e) for o, e in zip(seen, expected, strict=True) if o)
        ratio = math.log2((seen[0] or 0.5) / sizes[0] / ((seen[1] or 0.5) / sizes[1]))
        typical_of = first if seen[0] >= expected[0] else second
        keys.append(KeyLemma(name, typical_of, seen[0], seen[1], likelihood, ratio))
    return sorted(keys, key=lambda key: -key.log_likelihood)[:limit]


def _tally(analyses: Iterable[Analysis], pos: str | None) -> tuple[Counter[str], Counter[str]]:
    pairs = [
        (lemma(w.text, w.pos, a.model.language), w.metaphor)
        for a in analyses
        for w in counted(a, pos)
    ]
    return Counter(name for name, _ in pairs), Counter(name for name, verdict in pairs if verdict)


def _check_column(analyses: list[Analysis], column: str) -> None:
    known = sorted({name.casefold() for analysis in analyses for name in analysis.columns})
    if column.casefold() not in known:
        raise DeepMetError(
            f"the texts have no column {column!r}, only: {', '.join(known) or 'none'}"
        )
