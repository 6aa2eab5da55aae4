"""The time of everything but tagging, at a usual size and at ten times that."""

import argparse
import tempfile
from collections.abc import Iterator
from pathlib import Path

from measuring import ROOT, Cost, deepmet, run, sample, write_texts

from deepmet import study


def tasks(texts: list[str], words: int, folder: Path) -> Iterator[tuple[str, Cost]]:
    """Run each command on a study of so many words. The model's own verdicts serve as labels."""
    tagged, corpus = folder / "study.jsonl", folder / "corpus"
    deepmet("tag", write_texts(sample(texts, words), folder / "in.jsonl"), "-o", tagged)
    yield "count --by pos", deepmet("count", tagged, "--by", "pos")
    yield "lemmas --compare", deepmet("lemmas", tagged, "--compare", "group", 0, 1)
    yield "concordance", deepmet("concordance", tagged, "take")
    for extension in ("html", "csv", "xlsx", "conll"):
        yield f"convert to {extension}", deepmet("convert", tagged, "-o", folder / f"o.{extension}")
    yield "review --limit 2000", deepmet("review", tagged, "--limit", 2000, "-o", folder / "r.xlsx")
    yield "correct", deepmet("correct", tagged, folder / "r.xlsx", "-o", folder / "c.jsonl")
    text = " ".join(next(sample(texts, 1)).split()[: words // 200])
    yield "explain each “the” in 1/200 of it", deepmet("explain", text, "the")
    flags = ["--format", "conll", "--input", folder / "o.conll", "--output_dir", corpus]
    yield "preprocess.py", run(ROOT / "preprocess.py", *flags)
    yield "evaluate", deepmet("evaluate", corpus)
    flags = [
        "--recipe",
        ROOT / "recipes/small.yaml",
        "--corpus",
        corpus,
        "--output_dir",
        folder / "run",
    ]
    flags += "--folds 0 --merge_folds false --num_train_epochs 1 --disable_tqdm true".split()
    yield "train.py, one epoch", run(ROOT / "train.py", *flags)


def main() -> None:
    """Print a line for each task and size."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("texts", nargs="+", type=Path, help="running text, as deepmet tag reads it")
    parser.add_argument("--words", nargs="+", type=int, default=[20_000, 200_000])
    args = parser.parse_args()
    texts = [document.text for document in study.read_documents(*args.texts)]
    for words in args.words:
        with tempfile.TemporaryDirectory() as name:
            for task, cost in tasks(texts, words, Path(name)):
                print(
                    f"{words:,} words, {task}: {cost.seconds:.1f} s, {cost.megabytes:,.0f} MB",
                    flush=True,
                )


if __name__ == "__main__":
    main()
