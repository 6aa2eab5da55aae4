"""A user's own CoNLL files, with each token's label in the last column."""

import re
from pathlib import Path

from deepmet.corpora.annotations import AnnotatedSentence, from_tokens
from deepmet.corpora.marked import document_name
from deepmet.files import list_files
from deepmet.inputs.conll import SUFFIXES, Line, read_conll
from deepmet.inputs.labels import UNLABELLED, parse_label

SPAN_PREFIX = re.compile(r"^[BIESUL]-", re.IGNORECASE)


def read_labelled_conll(path: Path) -> list[AnnotatedSentence]:
    """Read a file, or each CoNLL file of a folder. The tokens are kept as they are."""
    return [
        from_tokens(
            document_name(file, path, part),
            str(number),
            [line.cells[0] for line in lines],
            list(map(_label, lines)),
        )
        for file in list_files(path, [*SUFFIXES, ".tsv", ".txt"])
        for part, (_, sentences) in enumerate(read_conll(file))
        for number, lines in enumerate(sentences, 1)
    ]


def _label(line: Line) -> int:
    if len(line.cells) == 1:
        return UNLABELLED
    return parse_label(SPAN_PREFIX.sub("", line.cells[-1]), line.place)
