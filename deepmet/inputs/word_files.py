"""The text of a Word document."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import docx
from docx.oxml.parser import parse_xml

from deepmet.errors import DeepMetError, first_line
from deepmet.inputs.text import MB, check_archive

# About 5,000 pages. Parsed, it takes ten times this.
MOST_MARKUP = 100 * MB
SPACING = {"tab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
# Tracked removals, the second copy of a text box, and a paragraph's own settings.
NOT_TEXT = {"del", "moveFrom", "Fallback", "pPr"}


def read_docx(file: Path) -> str:
    """The paragraphs, tables and text boxes, and then the notes. Tracked changes count as made."""
    check_archive(file, MOST_MARKUP)
    try:
        document = docx.Document(str(file))
        roots = [document.element.body] + [
            parse_xml(link.target_part.blob)
            for link in document.part.rels.values()
            if link.reltype.endswith(("/footnotes", "/endnotes"))
        ]
    except Exception as error:  # zipfile, lxml and python-docx each have errors of their own.
        raise DeepMetError(f"{file} is no readable .docx file: {first_line(error)}") from error
    # The parser leaves an entity unexpanded, and the text after it would be lost.
    if any(root.getroottree().docinfo.doctype for root in roots):
        raise DeepMetError(f"{file} declares XML entities, which are never expanded")
    return "".join(piece for root in roots for piece in _pieces(root)).strip()


def _pieces(element: Any) -> Iterator[str]:
    name = str(element.tag).rpartition("}")[2]
    if name == "t":
        yield element.text or ""
    elif name in SPACING:
        yield SPACING[name]
    elif name not in NOT_TEXT:
        yield "\n\n" * (name == "txbxContent")
        for child in element:
            yield from _pieces(child)
        yield "\n\n" * (name == "p")
