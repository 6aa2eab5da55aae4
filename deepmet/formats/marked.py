"""Text as it was typed, with `M_` before each metaphor-related word."""

import re
from collections.abc import Iterable
from typing import BinaryIO

from deepmet.analysis import Analysis, one_line
from deepmet.errors import DeepMetError
from deepmet.files import as_text

MARK = re.compile(r"(?<![^\W_])[Mm]_")
HEADING = re.compile(r"^# DeepMet \d.*", re.MULTILINE)


def write(analyses: Iterable[Analysis], stream: BinaryIO) -> None:
    """Each text under a heading line with its model and id, which `preprocess.py` passes over."""
    with as_text(stream) as out:
        for analysis in analyses:
            if MARK.search(analysis.text):
                raise DeepMetError(f"{analysis.id} already holds M_: choose another format")
            marked = "".join(_marked(analysis))
            out.write(one_line(f"# {analysis.model}: {analysis.id}") + f"\n{marked}\n\n")


def _marked(analysis: Analysis) -> Iterable[str]:
    """A marked word that is joined to another gets a space too, as in "it M_'s"."""
    for text, word in analysis.runs():
        joined = word and word.start and analysis.text[word.start - 1].isalnum()
        yield " " * bool(joined) + "M_" * bool(word) + text
