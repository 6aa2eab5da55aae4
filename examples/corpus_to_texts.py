"""Write a corpus's test texts as plain files, in a folder for each genre, for the tutorial.

python examples/corpus_to_texts.py corpora/vua texts
"""

import sys
from pathlib import Path

from deepmet.corpora.store import Corpus
from deepmet.errors import one_line_errors
from deepmet.evaluation.scoring import raw_texts
from deepmet.files import check_free, write_text

with one_line_errors("corpus_to_texts.py"):
    corpus, folder = map(Path, sys.argv[1:])
    check_free(folder)
    triples = Corpus.load(corpus).triples("test")
    names = triples.drop_duplicates("document")[["genre", "document"]].to_numpy()
    for (genre, name), (text, _) in zip(names, raw_texts(triples), strict=True):
        write_text(folder / genre / f"{name}.txt", text + "\n")
