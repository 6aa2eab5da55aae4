"""Accuracy, precision, recall and F1 of the metaphor class, and the choice of α."""

from typing import Any

import datasets
import evaluate
import numpy as np
from numpy.typing import ArrayLike, NDArray

from pipeline_deepmet import is_metaphor

MEASURES = ("accuracy", "precision", "recall", "f1")
# A finer grid only fits the noise of a validation fold.
ALPHAS = tuple(step / 20 for step in range(1, 20))


def confusion(predictions: ArrayLike, references: ArrayLike) -> NDArray[np.int64]:
    """Counts of true negatives, false positives, false negatives and true positives."""
    cells = 2 * np.asarray(references, dtype=int) + np.asarray(predictions, dtype=int)
    return np.bincount(cells, minlength=4)


def measures(counts: NDArray[Any]) -> dict[str, Any]:
    """The four measures from confusion counts on the last axis. 0 out of 0 counts as 0."""
    tn, fp, fn, tp = np.moveaxis(counts, -1, 0)
    return {
        "accuracy": (tp + tn) / np.maximum(tn + fp + fn + tp, 1),
        "precision": tp / np.maximum(tp + fp, 1),
        "recall": tp / np.maximum(tp + fn, 1),
        "f1": 2 * tp / np.maximum(2 * tp + fp + fn, 1),
    }


def choose_alpha(scores: ArrayLike, references: ArrayLike) -> float:
    """The α with the best F1. Among equals, the one nearest to 0.5."""

    def merit(alpha: float) -> tuple[float, float]:
        f1 = measures(confusion(is_metaphor(np.asarray(scores), alpha), references))["f1"]
        return f1, -abs(alpha - 0.5)

    return max(ALPHAS, key=merit)


class MetaphorMetric(evaluate.Metric):
    """The four measures as an `evaluate` metric. It is local, as `evaluate.load` needs the Hub."""

    def _info(self) -> evaluate.MetricInfo:
        label = datasets.Value("int8")
        return evaluate.MetricInfo(
            description="Accuracy, and precision, recall and F1 of the metaphor class.",
            citation="",
            features=datasets.Features({"predictions": label, "references": label}),
        )

    def _compute(self, predictions: list[int], references: list[int]) -> dict[str, float]:
        return {k: float(v) for k, v in measures(confusion(predictions, references)).items()}


def score_at(alpha: Any, scores: ArrayLike, references: ArrayLike) -> dict[str, float]:
    """The four measures of the verdicts at α."""
    predictions = is_metaphor(np.asarray(scores), np.asarray(alpha)).astype(np.int8)
    metric = MetaphorMetric(keep_in_memory=True)
    return dict(metric.compute(predictions=predictions, references=np.asarray(references, np.int8)))
