"""Train a recipe with each part switched off in turn, and compare the test scores."""

import argparse
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from measuring import ROOT, run

from deepmet import Detector
from deepmet.choices import PRECISIONS
from deepmet.corpora.passages import targets
from deepmet.corpora.store import Corpus
from deepmet.evaluation.metrics import confusion, measures
from deepmet.evaluation.scoring import score_triples
from deepmet.formats.terminal import markdown_table
from deepmet.resampling import interval, resampled_totals
from pipeline_deepmet import is_metaphor


class Table(NamedTuple):
    """What a reading's table is trained from, and the tracks that it shows."""

    recipe: str
    switches: list[str]
    tracks: list[str]


TABLES = {
    "query": Table(
        "ablation.yaml", ["use_pos", "use_fgpos", "use_global_view", "use_local_view"], ["Verb"]
    ),
    "passage": Table(
        "ablation-passage.yaml", ["use_local_view", "use_neighbours"], ["All-POS", "Verb"]
    ),
}


def train(args: argparse.Namespace, more: Sequence[str]) -> dict[str, Path]:
    """The model of each row. The first is the one that the others are compared with."""
    recipe = ROOT / "recipes" / TABLES[args.reading].recipe
    usual = [ROOT / "train.py", "--recipe", recipe, "--corpus", args.corpus, *more]
    whole, folds = args.folder / "whole", range(args.ensemble)
    run(*usual, "--output_dir", whole, "--folds", *folds)
    models = {f"fold {fold}": whole / f"fold-{fold}" for fold in folds} | {"their ensemble": whole}
    for switch in TABLES[args.reading].switches:
        run(*usual, "--output_dir", args.folder / switch, f"--{switch}", "false")
        models[f"fold 0, {switch} off"] = args.folder / switch / "fold-0"
    return models


def verdicts(model: Path, triples: pd.DataFrame, precision: str) -> pd.DataFrame:
    """The triples with a model's `verdict`, at its own α."""
    detector = Detector.from_pretrained(model, precision=precision)
    scored = score_triples(detector.pipeline, triples)
    return scored.assign(verdict=is_metaphor(scored["score"], detector.alpha))


def counts_by_text(scored: pd.DataFrame, track: str) -> Any:
    """The confusion counts of each test text."""
    texts = targets(scored, track).groupby("document")
    return np.array([confusion(text["verdict"], text["label"]) for _, text in texts])


def main() -> None:
    """Print the table. Finished runs are not trained again. Other flags go to `train.py`."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("reading", choices=TABLES)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("folder", type=Path, help="where the runs go")
    parser.add_argument("--ensemble", type=int, default=2, help="folds in the ensemble's row")
    parser.add_argument("--precision", choices=PRECISIONS, default="fp32", help="for scoring")
    args, more = parser.parse_known_args()
    triples = Corpus.load(args.corpus).triples("test")
    if args.reading == "query":
        # This reading pays for each word, and needs no others for context.
        triples = targets(triples, "Verb")
    scored = {
        name: verdicts(model, triples, args.precision) for name, model in train(args, more).items()
    }

    table = [["track", "model", "accuracy", "precision", "recall", "F1", "F1 less fold 0's"]]
    for track in TABLES[args.reading].tracks:
        first = counts_by_text(scored["fold 0"], track)
        for name, own in scored.items():
            counts = counts_by_text(own, track)
            # Both models are scored on the same resampled texts.
            totals = resampled_totals(np.hstack([counts, first]))
            gains = 100 * (measures(totals[:, :4])["f1"] - measures(totals[:, 4:])["f1"])
            gain = "" if name == "fold 0" else "{:+.1f} to {:+.1f}".format(*interval(gains))
            shares = (f"{100 * share:.1f}" for share in measures(counts.sum(0)).values())
            table.append([track, name, *shares, gain])
    print(markdown_table(table))


if __name__ == "__main__":
    main()
