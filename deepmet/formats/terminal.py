"""Text with its metaphors highlighted, for reading in a terminal."""

import re
from collections.abc import Iterable
from itertools import chain, islice
from typing import BinaryIO

from rich.console import Console
from rich.text import Text

from deepmet.analysis import Analysis
from deepmet.files import as_text

CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def write(analyses: Iterable[Analysis], stream: BinaryIO) -> None:
    """Each text as typed, under its id if there are several. Brackets need no colour."""
    analyses = iter(analyses)
    first = list(islice(analyses, 2))
    with as_text(stream) as out:
        console = Console(file=out, soft_wrap=True, highlight=False)
        for analysis in chain(first, analyses):
            shown = Text()
            if len(first) > 1:
                shown.append(printable(f"# {analysis.id}\n"), "dim")
            for text, word in analysis.runs():
                shown.append(
                    printable(f"[{text}]" if word else text), "bold yellow" if word else ""
                )
            shown.rstrip()
            if console.is_terminal:
                console.print(shown)
            else:
                print(shown.plain, file=out)


def printable(text: str) -> str:
    """The text without the control characters that a terminal would obey."""
    return CONTROL.sub("\ufffd", re.sub(r"\r\n?|[\x0b\x0c\x85]", "\n", text))


def markdown_table(rows: list[list[str]]) -> str:
    """A table under its header row, which also reads well in a terminal."""
    rows = [
        [printable(cell).replace("\n", " ").replace("|", r"\|") for cell in row] for row in rows
    ]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    rows.insert(1, ["-" * width for width in widths])
    return "\n".join(
        "| " + " | ".join(map(str.ljust, row, widths, strict=True)) + " |" for row in rows
    )
