"""What reviewing some of TroFi's verbs gains on the rest. The corpus's labels fill the sheet."""

import argparse
import csv
import tempfile
from dataclasses import replace
from pathlib import Path

import pandas as pd
from measuring import ROOT, run

from deepmet import Detector, Document, study
from deepmet.corpora.passages import targets
from deepmet.corpora.store import Corpus
from deepmet.evaluation.metrics import score_at
from deepmet.evaluation.scoring import score_triples


def fill_sheet(detector: Detector, verbs: pd.DataFrame, size: int, sheet: Path) -> list[str]:
    """Review the least certain verbs, as `deepmet review` orders them. Return their ids."""
    rows = verbs.to_dict("records")
    analyses = [
        replace(a, words=[w for w in a.words if w.start <= row["start"] < w.end])
        for a, row in zip(
            detector.pipe(Document(r["sentence"], r["id"]) for r in rows), rows, strict=True
        )
    ]
    # Each is one sentence here, though the splitter may have seen two.
    analyses = [replace(a, words=[replace(w, sentence=0) for w in a.words]) for a in analyses]
    study.write_sheet(analyses, sheet, limit=size)
    table = pd.read_csv(sheet, dtype=str, keep_default_na=False)
    ids = table["key"].str.rpartition("@")[0]
    table["label"] = ids.map(verbs.set_index("id")["label"])
    table.to_csv(sheet, index=False, quoting=csv.QUOTE_ALL)
    return list(ids)


def main() -> None:
    """Print a line for each size."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path, help="TroFi, from preprocess.py")
    parser.add_argument("--sizes", nargs="+", type=int, default=[500, 2_000])
    args = parser.parse_args()
    triples, before = Corpus.load(args.corpus).triples("train"), Detector.from_pretrained()
    verbs = targets(triples)
    for size in args.sizes:
        with tempfile.TemporaryDirectory() as name:
            sheet, corpus, folder = (Path(name, part) for part in ("sheet.csv", "corpus", "run"))
            reviewed = verbs[verbs["id"].isin(fill_sheet(before, verbs, size, sheet))]
            flags = ["--format", "review", "--input", sheet, "--output_dir", corpus]
            seconds = run(ROOT / "preprocess.py", *flags).seconds
            flags = ["--recipe", ROOT / "recipes/continue.yaml", "--corpus", corpus]
            seconds += run(
                ROOT / "train.py", *flags, "--output_dir", folder, "--disable_tqdm", "true"
            ).seconds
            after = Detector.from_pretrained(next(folder.glob("merged-*")), precision="bf16")
            # A duplicate of a reviewed sentence is not among the rest.
            rest = triples[~triples["block"].isin(reviewed["block"])]
            for when, detector in (("before", before), ("after", after)):
                scored = score_triples(detector.pipeline, rest)
                found = score_at(detector.alpha, scored["score"], scored["label"])
                shares = ", ".join(f"{key} {value:.1%}" for key, value in found.items())
                when += f" (α {detector.alpha})"
                print(f"{size:,} reviewed, {len(scored):,} others, {when}: {shares}")
            print(f"{size:,} reviewed: {seconds:.0f} s to preprocess and train", flush=True)


if __name__ == "__main__":
    main()
