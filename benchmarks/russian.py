"""The time of the Russian model and of the feature classifier, at two sizes each."""

import argparse
import csv
import tempfile
from pathlib import Path

from measuring import deepmet, write_texts

from deepmet import study
from deepmet.inputs.detokenize import detokenize
from deepmet.russian.sentences import read_labelled

SENTENCES_IN_A_TEXT = 50


def main() -> None:
    """Print a line for each task and size. Each time includes the command's start-up."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path, help="all_verbs.csv")
    examples = read_labelled(parser.parse_args().corpus)
    for step in (10, 1):
        rows = [(detokenize(use.tokens)[0], use.verb, label) for use, label in examples[::step]]
        with tempfile.TemporaryDirectory() as name:
            table, tagged = Path(name, "verbs.csv"), Path(name, "out.jsonl")
            with table.open("w", encoding="utf-8", newline="") as file:
                csv.writer(file).writerows([("sentence", "verb", "label"), *rows])
            # The model reads every word, so it gets a tenth of the sentences.
            texts = [row[0] for row in rows[::10]]
            starts = range(0, len(texts), SENTENCES_IN_A_TEXT)
            joined = (" ".join(texts[n : n + SENTENCES_IN_A_TEXT]) for n in starts)
            source = write_texts(joined, Path(name, "in.jsonl"))
            tagging = deepmet("tag", source, "--lang", "ru", "-o", tagged)
            words = sum(len(analysis.words) for analysis in study.read(tagged))
            size, model = f"{len(rows):,} sentences", Path(name, "model.json")
            costs = {
                f"tag --lang ru, {words:,} words": tagging,
                f"ru evaluate, {size}": deepmet("ru", "evaluate", table),
                f"ru train, {size}": deepmet("ru", "train", table, "-o", model),
            }
        for task, cost in costs.items():
            print(f"{task}: {cost.seconds:.1f} s, {cost.megabytes:,.0f} MB", flush=True)


if __name__ == "__main__":
    main()
