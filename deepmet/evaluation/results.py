"""Results on both tracks, from triples that have a `score`."""

import pandas as pd

from deepmet.corpora.passages import TRACKS, targets
from deepmet.evaluation.metrics import score_at
from deepmet.models.record import Result


def track_results(
    scored: pd.DataFrame, alpha: float | None, corpus: str, split: str
) -> list[Result]:
    """One result for each track that has targets. Without `alpha`, each triple has its own."""
    results = []
    only_verbs = len(targets(scored)) == len(targets(scored, "Verb"))
    for track in ["Verb"] if only_verbs else TRACKS:
        if len(rows := targets(scored, track)):
            shares = score_at(
                rows["alpha"] if alpha is None else alpha, rows["score"], rows["label"]
            )
            results.append(Result(corpus, split, track, alpha, len(rows), **shares))
    return results
