"""Write analyses for programs and for people."""

import json
import re
from collections.abc import Iterable
from typing import TextIO

from rich.console import Console
from rich.text import Text

from deepmet.analysis import Analysis
from deepmet.documents import Document

Tagged = Iterable[tuple[Document, Analysis]]

CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def write_json_lines(tagged: Tagged, stream: TextIO) -> None:
    """One line for each document, empty ones too."""
    for document, analysis in tagged:
        line = json.dumps({"id": document.id, **analysis.to_dict()}, ensure_ascii=False)
        # Some readers end a line at these, which JSON itself allows in a string.
        stream.write(
            re.sub("[\x7f-\x9f\u2028\u2029]", lambda c: f"\\u{ord(c[0]):04x}", line) + "\n"
        )


def highlight(analysis: Analysis) -> Text:
    """The text with each metaphor in brackets, which still show where colour does not."""
    shown = Text()
    for text, metaphor in analysis.runs():
        shown.append(
            printable(f"[{text}]" if metaphor else text), "bold yellow" if metaphor else ""
        )
    shown.rstrip()
    return shown


def write_highlighted(tagged: Tagged, stream: TextIO, headings: bool) -> None:
    """Each text as it was typed, with its metaphors marked, under its id if `headings` is set."""
    console = Console(file=stream, soft_wrap=True, highlight=False)
    for document, analysis in tagged:
        if headings:
            console.print(Text(f"# {printable(str(document.id))}", style="dim"))
        console.print(highlight(analysis))


def printable(text: str) -> str:
    """The text without the control characters that a terminal would obey."""
    return CONTROL.sub("\ufffd", re.sub(r"\r\n?|[\x0b\x0c\x85]", "\n", text))
