"""Train a recipe with each part switched off in turn, and compare the test scores."""

import argparse
from pathlib import Path
from typing import Any

import numpy as np
from measuring import ROOT, run

from deepmet import Detector
from deepmet.corpora.passages import TRACKS, targets
from deepmet.corpora.store import Corpus
from deepmet.evaluation.metrics import confusion, measures
from deepmet.evaluation.scoring import score_triples
from deepmet.formats.terminal import markdown_table
from deepmet.resampling import interval, resampled_totals
from pipeline_deepmet import is_metaphor

SWITCHES = {
    "query": ["use_pos", "use_fgpos", "use_global_view", "use_local_view"],
    "passage": ["use_local_view", "use_neighbours"],
}


def counts_by_text(model: Path, triples: Any, track: str) -> Any:
    """A model's confusion counts for each test text."""
    detector = Detector.from_pretrained(model, precision="fp32")
    scored = targets(score_triples(detector.pipeline, triples), track)
    texts = scored.groupby("document")
    return np.array(
        [confusion(is_metaphor(t["score"], detector.alpha), t["label"]) for _, t in texts]
    )


def main() -> None:
    """Print the table. Finished runs are not trained again. Other flags go to `train.py`."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("reading", choices=SWITCHES)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("folder", type=Path, help="where the runs go")
    parser.add_argument("--track", choices=TRACKS, default="Verb")
    parser.add_argument("--ensemble", type=int, default=3, help="folds in the ensemble's row")
    args, more = parser.parse_known_args()
    recipe = ROOT / "recipes" / ("ablation.yaml" if args.reading == "query" else "small.yaml")
    usual = [
        ROOT / "train.py",
        "--recipe",
        recipe,
        "--corpus",
        args.corpus,
        "--merge_folds",
        "false",
    ]
    run(*usual, "--output_dir", args.folder / "whole", "--folds", *range(args.ensemble), *more)
    models = {"one fold": args.folder / "whole/fold-0", "the ensemble": args.folder / "whole"}
    for switch in SWITCHES[args.reading]:
        run(
            *usual,
            "--output_dir",
            args.folder / switch,
            "--folds",
            0,
            f"--{switch}",
            "false",
            *more,
        )
        models[f"one fold, {switch} off"] = args.folder / switch / "fold-0"

    triples = Corpus.load(args.corpus).triples("test")
    counts = {name: counts_by_text(model, triples, args.track) for name, model in models.items()}
    table = [["model", "accuracy", "precision", "recall", "F1", "F1 less one fold's, 95% interval"]]
    for name, own in counts.items():
        # Both models are scored on the same resampled texts.
        totals = resampled_totals(np.hstack([own, counts["one fold"]]))
        low, high = interval(100 * (measures(totals[:, :4])["f1"] - measures(totals[:, 4:])["f1"]))
        shares = (f"{100 * share:.1f}" for share in measures(own.sum(0)).values())
        table.append([name, *shares, f"{low:+.1f} to {high:+.1f}"])
    print(markdown_table(table))


if __name__ == "__main__":
    main()
