"""Give triples a model's scores, and write those out."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from deepmet.corpora.annotations import NO_TRACK
from deepmet.corpora.passages import TRACKS, to_passages
from deepmet.files import staged
from deepmet.inputs.tables import as_cell, read_table
from pipeline_deepmet import MetaphorDetectionPipeline, Request, Verdict, is_metaphor

SCORE_COLUMNS = ["id", "track", "label", "score"]


def score_triples(
    pipeline: MetaphorDetectionPipeline, triples: pd.DataFrame, context: str = "corpus"
) -> pd.DataFrame:
    """The triples that are on a track, labelled or not, with a `score`.

    `context` is "corpus" for the corpus's own words and sentences, "alone" for each sentence
    without its neighbours, and "raw" for each document as one text that the pipeline splits.
    """
    if context == "raw":
        scores = np.concatenate(list(_from_raw_text(pipeline, triples)))
    else:
        if pipeline.config.reading == "query":
            # This reading pays for each word, and needs no others for context.
            triples = triples[triples["track"] != NO_TRACK]
        scores = pipeline.score(to_passages(triples, alone=context == "alone")).metaphor
    return triples.assign(score=scores)[triples["track"] != NO_TRACK]


def raw_texts(triples: pd.DataFrame) -> Iterator[tuple[str, list[tuple[int, int]]]]:
    """Each document as one text, its sentences joined by spaces, with its triples' offsets."""
    for passage in to_passages(triples):
        spans, at = [], 0
        for sentence in passage:
            spans += [(at + start, at + end) for start, end in sentence.spans]
            at += len(sentence.text) + 1
        yield " ".join(sentence.text for sentence in passage), spans


def _from_raw_text(
    pipeline: MetaphorDetectionPipeline, triples: pd.DataFrame
) -> Iterator[NDArray[np.float64]]:
    documents = list(raw_texts(triples))
    answers = pipeline.tag(Request(text) for text, _ in documents)
    for (_, spans), (_, words) in zip(documents, answers, strict=True):
        yield align(spans, words)


def align(spans: list[tuple[int, int]], words: list[Verdict]) -> NDArray[np.float64]:
    """Give each span the score of the word that overlaps it most, or 0 if none has a score."""
    starts, ends = np.array([w.start for w in words]), np.array([w.end for w in words])
    scores = np.zeros(len(spans))
    for index, (start, end) in enumerate(spans):
        near = words[np.searchsorted(ends, start, "right") : np.searchsorted(starts, end)]
        overlaps = [(min(w.end, end) - max(w.start, start), w.score or 0.0) for w in near]
        scores[index] = max(overlaps, default=(0, 0.0))[1]
    return scores


def save_answers(scored: pd.DataFrame, alpha: float, folder: Path) -> None:
    """Write `all_pos/answer.txt` and `verb/answer.txt`, with an `id,label` line for each target."""
    answers = scored.assign(answer=is_metaphor(scored["score"], alpha).astype(int))
    with staged(folder) as draft:
        for name, tracks in TRACKS.items():
            file = draft / name.lower().replace("-", "_") / "answer.txt"
            file.parent.mkdir(parents=True)
            rows = answers.loc[answers["track"].isin(tracks), ["id", "answer"]]
            rows.to_csv(file, header=False, index=False, lineterminator="\n")


def save_scores(scored: pd.DataFrame, file: Path) -> None:
    """Write each target's id, track, label and score as CSV."""
    ids = scored["id"].map(as_cell)
    with staged(file) as draft:
        scored.assign(id=ids)[SCORE_COLUMNS].to_csv(draft, index=False, lineterminator="\n")


def load_scores(file: Path) -> pd.DataFrame:
    """Read what `save_scores` wrote."""
    rows = [
        (row["id"], row["track"], int(row.number("label")), row.number("score"))
        for row in read_table(file, SCORE_COLUMNS)
    ]
    return pd.DataFrame(rows, columns=SCORE_COLUMNS)
