"""How strongly a lemma or a grammeme goes with the metaphorical class, for all verbs and each."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import Any

import numpy as np
from scipy.special import xlogy

ALL_VERBS = "all verbs"
# Added to counts wherever a measure divides by one or takes its logarithm.
SMOOTHING = 0.5
type Tables = dict[str, dict[str, float]]


def association(measure: str, a: Any, b: Any) -> Any:
    """Each item's score, from its counts in the metaphorical (`a`) and literal (`b`) sentences.

    Every measure is signed: above 0 for metaphor, and below 0 for literal use.
    """
    size_a, size_b = max(a.sum(), 1), max(b.sum(), 1)
    p, q = a / size_a, b / size_b
    if measure == "delta-p":
        return p - q
    if measure == "t-test":
        return (p - q) / np.sqrt(p / size_a + q / size_b)
    if measure == "log-likelihood":
        expected = (a + b) / (size_a + size_b)
        return np.sign(p - q) * 2 * (xlogy(a, p / expected) + xlogy(b, q / expected))
    ratio = np.log((a + SMOOTHING) / size_a / ((b + SMOOTHING) / size_b))
    # The item's share of the divergence of one class from the other, less that of the reverse.
    return {"weirdness": ratio, "kl": (p + q) * ratio}[measure]


def score_tables(
    measure: str, bags: Sequence[Sequence[str]], verbs: Sequence[str], labels: Sequence[int]
) -> Tables:
    """Score the items of some labelled windows: in one table for all verbs, and one for each."""
    counts: dict[str, list[Counter[str]]] = defaultdict(lambda: [Counter(), Counter()])
    for bag, verb, label in zip(bags, verbs, labels, strict=True):
        counts[ALL_VERBS][label].update(bag)
        counts[verb][label].update(bag)
    tables = {}
    for name, (literal, metaphor) in counts.items():
        items = list(literal + metaphor)
        a, b = (np.array([own[item] for item in items]) for own in (metaphor, literal))
        tables[name] = dict(zip(items, association(measure, a, b).tolist(), strict=True))
    return tables


def shares(tables: Tables, bag: Sequence[str], verb: str) -> list[list[float]]:
    """What each item adds to a window's mean score, by the shared table and by the verb's own."""
    both = tables[ALL_VERBS], tables.get(verb, {})
    return [[table.get(item, 0.0) / len(bag) for item in bag] for table in both]
