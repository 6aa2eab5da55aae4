"""Results on both tracks, from triples that have a `score`."""

import pandas as pd

from deepmet.corpora.passages import TRACKS, targets
from deepmet.evaluation.metrics import score_at
from deepmet.models.record import Result


def track_results(scored: pd.DataFrame, alpha: float, corpus: str, split: str) -> list[Result]:
    """One result for each track that has targets."""
    return [
        Result(
            corpus, split, track, alpha, len(rows), **score_at(alpha, rows["score"], rows["label"])
        )
        for track in TRACKS
        if len(rows := targets(scored, track))
    ]
