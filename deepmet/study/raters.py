"""How far reviewers agree with one another and with the model."""

from collections.abc import Iterable, Mapping
from itertools import combinations
from typing import NamedTuple

lazy from nltk.metrics.agreement import AnnotationTask  # Slow to import, and needed only here.

from deepmet.analysis import Analysis
from deepmet.study.reviews import Review
from deepmet.study.sheets import key_of


class Agreement(NamedTuple):
    """Agreement on the words that at least two of some raters labelled. None means undefined."""

    raters: str
    words: int
    cohen_kappa: float | None
    krippendorff_alpha: float | None


def agreement(analyses: Iterable[Analysis], reviews: Mapping[str, Review]) -> list[Agreement]:
    """Each pair of raters, the model among them, and then all reviewers and all raters together."""
    model = {
        key_of(analysis, word): word.score >= analysis.model.alpha
        for analysis in analyses
        for word in analysis.words
        if word.score is not None
    }
    raters = {**reviews, "model": model}
    groups = {" and ".join(pair): list(pair) for pair in combinations(raters, 2)}
    if len(reviews) > 2:
        groups["all reviewers"] = list(reviews)
    if len(reviews) > 1:
        groups["all reviewers and model"] = list(raters)
    return [_measure(name, [raters[rater] for rater in group]) for name, group in groups.items()]


def _measure(name: str, raters: list[Review]) -> Agreement:
    shared = {key for first, second in combinations(raters, 2) for key in first.keys() & second}
    ratings = [(n, key, r[key]) for n, r in enumerate(raters) for key in sorted(shared) if key in r]
    # With only one label in use, agreement by chance is certain.
    if len({label for *_, label in ratings}) < 2:
        return Agreement(name, len(shared), None, None)
    task = AnnotationTask(ratings)
    return Agreement(name, len(shared), task.kappa() if len(raters) == 2 else None, task.alpha())
