"""Write 2.4 million words of the NLTK data collection as JSON Lines, for a student to learn from.

python examples/nltk_texts.py nltk_data/corpora nltk.jsonl
"""

import json
import re
import sys
from collections.abc import Iterator
from pathlib import Path

from deepmet.errors import DeepMetError, one_line_errors
from deepmet.files import check_free, write_text
from deepmet.inputs.detokenize import detokenize

# Some files of each kind of prose. What holds the Wall Street Journal or WordNet is left out,
# as TroFi and MOH-X are taken from them.
PARAGRAPH_A_LINE = ["abc/*.txt", "state_union/*.txt"]
TOKENISED = ["europarl_raw/english/ep-00-0[12]-[01]?.en", "movie_reviews/*/cv[0-4]*.txt"]
WRAPPED = ["gutenberg/chesterton-*.txt", "gutenberg/*-persuasion.txt", "gutenberg/*-alice.txt"]


def texts(folder: Path, patterns: list[str]) -> Iterator[tuple[str, str]]:
    """The name and text of each file."""
    for pattern in patterns:
        if not (files := sorted(folder.glob(pattern))):
            raise DeepMetError(f"{folder} holds no {pattern}: unzip that corpus there")
        for file in files:
            yield file.relative_to(folder).as_posix(), file.read_text(encoding="latin-1")


def prose(folder: Path) -> Iterator[tuple[str, str]]:
    """The texts as people type them, with a blank line wherever a line ends a sentence."""
    for name, text in texts(folder, PARAGRAPH_A_LINE):
        yield name, re.sub(r"\s*\n\s*", "\n\n", text)
    for name, text in texts(folder, TOKENISED):
        lines = text.replace(" ' s ", " 's ").splitlines()
        yield name, "\n\n".join(detokenize(line.split())[0] for line in lines)
    yield from texts(folder, WRAPPED)


with one_line_errors("nltk_texts.py"):
    corpora, output = map(Path, sys.argv[1:])
    check_free(output)
    rows = (json.dumps({"id": name, "text": text}) + "\n" for name, text in prose(corpora))
    write_text(output, "".join(rows))
