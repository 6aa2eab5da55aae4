"""F1 on a corpus whose text is put in lower case, or in a headline's capitals."""

import argparse
from pathlib import Path

from deepmet import Detector
from deepmet.corpora.store import Corpus
from deepmet.evaluation.results import track_results
from deepmet.evaluation.scoring import score_triples
from deepmet.formats.terminal import markdown_table

# Headlines stand alone. A case that changes a sentence's length would move its offsets.
CASES = {
    "lower case": (str.lower, "corpus"),
    "Title Case, each sentence alone": (str.title, "alone"),
    "UPPER CASE, each sentence alone": (str.upper, "alone"),
}


def main() -> None:
    """Print the table."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path, help="a folder that preprocess.py wrote")
    parser.add_argument("--model")
    args = parser.parse_args()
    corpus, detector = Corpus.load(args.corpus), Detector.from_pretrained(args.model)
    triples = corpus.triples(corpus.split_to_score())
    table = []
    for name, (recase, context) in CASES.items():
        texts = [new if len(new := recase(old)) == len(old) else old for old in triples["sentence"]]
        scored = score_triples(detector.pipeline, triples.assign(sentence=texts), context)
        results = track_results(scored, detector.alpha, corpus.info.name, name)
        table.append([name, *(f"{100 * result.f1:.1f}" for result in results)])
    print(markdown_table([[f"F1, {detector.backend}", *(r.track for r in results)], *table]))


if __name__ == "__main__":
    main()
