"""Group triples into the passages that a model reads, and into folds."""

import math
import random

import pandas as pd

from deepmet.corpora.annotations import ALL_POS, VERB
from deepmet.errors import DeepMetError
from deepmet.inputs.labels import UNLABELLED
from processing_deepmet import Sentence

NO_FOLD = -1
TRACKS = {"All-POS": (VERB, ALL_POS), "Verb": (VERB,)}


def targets(triples: pd.DataFrame, track: str = "All-POS") -> pd.DataFrame:
    """The labelled triples that a track is scored on."""
    return triples[triples["track"].isin(TRACKS[track]) & (triples["label"] != UNLABELLED)]


def to_passages(triples: pd.DataFrame, alone: bool = False) -> list[list[Sentence]]:
    """Passages whose queries are the given triples, in order.

    A passage ends with its document, and where the table's index shows that triples were taken
    out, so a held-out block neither gives context nor joins its neighbours. With `alone`, every
    sentence is a passage.
    """
    passages: list[list[Sentence]] = []
    tagged = "pos" in triples
    columns = ["document", "sentence_number", "sentence", "start", "end"]
    columns += ["pos", "fgpos"] if tagged else []
    last_row, last_document, last_number = -1, None, None
    for row, document, number, text, start, end, *tags in zip(
        triples.index, *(triples[column].tolist() for column in columns), strict=True
    ):
        if (document, number) != (last_document, last_number):
            if alone or document != last_document or row != last_row + 1:
                passages.append([])
            passages[-1].append(Sentence(text, []))
        passages[-1][-1].spans.append((start, end))
        if tagged:
            passages[-1][-1].tags.append(tuple(tags))
        last_row, last_document, last_number = row, document, number
    return passages


def some_blocks(triples: pd.DataFrame, share: float, seed: str) -> pd.DataFrame:
    """A random share of the blocks that hold a label, each whole and in its place."""
    blocks = sorted(set(triples.loc[triples["label"] != UNLABELLED, "block"]))
    left_out = random.Random(seed).sample(blocks, math.floor(len(blocks) * (1 - share)))
    return triples[~triples["block"].isin(left_out)]


def assign_folds(triples: pd.DataFrame, count: int, seed: int, by: str = "block") -> pd.Series[int]:
    """Deal the blocks (or other groups) with a target out to folds. The rest are in no fold."""
    groups = sorted(set(targets(triples)[by]))
    if len(groups) < count:
        advice = ", or preprocess it with a smaller --block_size" if by == "block" else ""
        raise DeepMetError(
            f"the corpus has {len(groups)} labelled {by}s, too few for {count} folds: "
            f"lower --num_folds{advice}"
        )
    random.Random(seed).shuffle(groups)
    folds = {group: number % count for number, group in enumerate(groups)}
    return triples[by].map(folds).fillna(NO_FOLD).astype(int)
