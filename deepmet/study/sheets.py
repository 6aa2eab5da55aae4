"""The review sheet: a row for each word, with an empty `label` for a reviewer to fill."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

from deepmet.analysis import Analysis, Word, one_line
from deepmet.errors import DeepMetError
from deepmet.files import check_free, staged
from deepmet.formats import csv_table, xlsx_table
from deepmet.inputs.labels import UNLABELLED, parse_label
from deepmet.inputs.tables import read_table
from deepmet.outputs import SHEET_COLUMNS
from deepmet.study.counts import counted

FORMAT_VERSION = 1
COLUMNS = ["label", "word", "context", "suggestion", "score", "pos", "key", "model", "format"]
# These brackets survive any encoding, and keep a context from being read as a number or a date.
CONTEXT = re.compile(r"([^\[\]]*)\[\[([^\[\]]+)\]\]([^\[\]]*)")
PLAIN_BRACKETS = str.maketrans("[]", "()")


class SheetRow(NamedTuple):
    """A row that has a label. `context` is the sentence before the word, the word, and the rest."""

    key: str
    context: tuple[str, ...]
    label: int
    place: str


def key_of(analysis: Analysis, word: Word) -> str:
    """What ties a row to its word, however the sheet is sorted."""
    return f"{one_line(str(analysis.id)).strip()}@{word.start}"


def context_of(analysis: Analysis, word: Word) -> tuple[str, ...]:
    """A word in its sentence, as a sheet holds it."""
    left, right = analysis.around(word)
    parts = left.lstrip(), one_line(word.text), right.rstrip()
    return tuple(part.translate(PLAIN_BRACKETS) for part in parts)


def same_context(saved: tuple[str, ...], own: tuple[str, ...]) -> bool:
    """A spreadsheet writes "?" for each character that the encoding of its CSV file lacks."""
    pieces = map(re.escape, re.split(r"\?+", "\n".join(saved)))
    return saved == own or bool(re.fullmatch(r"[?\x80-\U0010ffff]+".join(pieces), "\n".join(own)))


def check_ids(analyses: list[Analysis]) -> None:
    """A review finds a text by its id, so no two texts may share one."""
    seen = set()
    for analysis in analyses:
        if (name := one_line(str(analysis.id)).strip()) in seen:
            raise DeepMetError(f"two texts have the id {name}: a review needs each to have its own")
        seen.add(name)


def write_sheet(
    analyses: Iterable[Analysis], path: str | Path, limit: int | None = None, pos: str | None = None
) -> int:
    """Write a new .xlsx or .csv sheet, with the scores nearest to α first. Return its word count.

    Words that were reviewed before come last, with their labels, and do not count for `limit`.
    """
    analyses, path = list(analyses), Path(path)
    table = {".xlsx": xlsx_table, ".csv": csv_table}.get(path.suffix.lower())
    if table is None:
        raise DeepMetError(f"{path} must end in .xlsx or .csv")
    check_free(path)
    check_ids(analyses)
    words = [(analysis, word) for analysis in analyses for word in counted(analysis, pos)]
    words.sort(key=lambda pair: _certainty(pair[1].score or 0, pair[0].model.alpha))
    chosen = [pair for pair in words if not pair[1].reviewed][:limit]
    chosen += [pair for pair in words if pair[1].reviewed]
    with staged(path) as draft, draft.open("wb") as stream:
        table.write_rows([COLUMNS, *(_row(*pair) for pair in chosen)], stream)
    return len(chosen)


def _certainty(score: float, alpha: float) -> float:
    """How far a score has gone from α towards 0 or 1."""
    return (alpha - score) / alpha if score < alpha else (score - alpha) / (1 - alpha or 1)


def _row(analysis: Analysis, word: Word) -> list[Any]:
    return [
        int(word.metaphor) if word.reviewed else None,
        word.text,
        "{}[[{}]]{}".format(*context_of(analysis, word)),
        "metaphor" if word.metaphor else "literal",
        word.score,
        word.pos,
        key_of(analysis, word),
        str(analysis.model),
        FORMAT_VERSION,
    ]


def read_sheet(path: Path) -> Iterator[SheetRow]:
    """The rows that a reviewer has labelled. A blank stays unreviewed."""
    for row in read_table(path, SHEET_COLUMNS):
        if row["format"] and row.whole_number("format") > FORMAT_VERSION:
            raise DeepMetError(f"{row.place}: sheet format {row['format']} needs a newer DeepMet")
        if (label := parse_label(row["label"], row.place)) != UNLABELLED:
            context = CONTEXT.fullmatch(one_line(row["context"]))
            # Sorting only some columns would put a label beside another word's context.
            # A word that a spreadsheet may have turned into a number or a date proves nothing.
            shown = one_line(row["word"]).casefold()
            if (
                context
                and shown.isalpha()
                and context[2].isalpha()
                and shown != context[2].casefold()
            ):
                context = None
            yield SheetRow(row["key"], context.groups() if context else (), label, row.place)
