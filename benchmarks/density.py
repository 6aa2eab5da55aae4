"""How far the density that a study would report lies from the annotators', genre by genre."""

import argparse
from pathlib import Path

from deepmet import Detector, Document, study
from deepmet.corpora.store import Corpus
from deepmet.evaluation.scoring import raw_texts
from deepmet.formats.terminal import markdown_table


def main() -> None:
    """Print the table."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path, help="VUA, from preprocess.py")
    parser.add_argument("--model")
    args = parser.parse_args()
    triples = Corpus.load(args.corpus).triples("test")
    genres = triples.drop_duplicates("document")["genre"]
    pairs = zip(raw_texts(triples), genres, strict=True)
    documents = [Document(text, columns={"genre": genre}) for (text, _), genre in pairs]
    annotated = 1000 * triples.groupby("genre")["label"].mean()
    table = [["genre", "annotators", "model", "difference"]]
    for row in study.count(Detector.from_pretrained(args.model).pipe(documents), by="genre"):
        truth = annotated[row.group]
        table.append([row.group, f"{truth:.1f}", f"{row.rate:.1f}", f"{row.rate / truth - 1:+.1%}"])
    print(markdown_table(table))


if __name__ == "__main__":
    main()
