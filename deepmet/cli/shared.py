"""Options that several subcommands take."""

import argparse
import gc
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NoReturn

from deepmet.choices import PRECISIONS
from deepmet.errors import DeepMetError
from deepmet.formats import FORMATS
lazy from deepmet.detector import Detector
lazy from deepmet.formats.csv_table import write_rows
lazy from deepmet.formats.terminal import markdown_table


class Parser(argparse.ArgumentParser):
    """Reports a bad option in one line."""

    def error(self, message: str) -> NoReturn:
        raise DeepMetError(f"{message} (see {self.prog} --help)")


def positive(text: str) -> int:
    """An option's value, from 1 up."""
    if int(text) < 1:
        raise ValueError(text)
    return int(text)


def add_model_arguments(parser: argparse.ArgumentParser, scoring: bool = True) -> None:
    """Add the options that choose a model and, with `scoring`, those that say how it runs."""
    add = parser.add_argument
    add("--model", metavar="M", help="a folder or Hub id (default: the bundled one)")
    add("--lang", help="the bundled model's language: en (default) or ru")
    if scoring:
        hint = "the lowest score that counts as metaphor, from 0 to 1 (default: the model's own)"
        add("--alpha", type=float, metavar="A", help=hint)
        hint = "default: auto, the quickest that is at hand"
        add("--precision", choices=PRECISIONS, help=hint)


def load_detector(args: argparse.Namespace) -> Detector:
    """The detector that the model options describe."""
    # The imports make millions of objects that live to the end. Collecting among them is wasted.
    gc.disable()
    try:
        return Detector.from_pretrained(
            args.model, lang=args.lang, alpha=args.alpha, precision=args.precision
        )
    finally:
        gc.freeze()
        gc.enable()


def add_output_arguments(parser: argparse.ArgumentParser) -> None:
    """Add the options that say where analyses go, and in which format."""
    add = parser.add_argument
    add("--format", choices=FORMATS, help="default: by the extension of -o, or text")
    add("-o", "--output", type=Path, metavar="FILE", help="write here, not to standard output")
    add("--overwrite", action="store_true", help="replace the output file if it exists")


def add_study_argument(parser: argparse.ArgumentParser) -> None:
    """Add the study that a subcommand works on."""
    hint = "a .jsonl file that deepmet tag or deepmet correct wrote"
    parser.add_argument("study", type=Path, metavar="STUDY", help=hint)


def add_table_arguments(parser: argparse.ArgumentParser) -> None:
    """Add the options of a subcommand that prints a table of words."""
    parser.add_argument("--pos", help="only words with this Universal POS tag, such as VERB")
    parser.add_argument("--csv", action="store_true", help="print CSV, with full precision")


def print_table(rows: Sequence[Any], header: Sequence[str], as_csv: bool = False) -> None:
    """Print rows for a person or, as CSV, for a spreadsheet."""

    def shown(cell: Any) -> str:
        return f"{cell:.2f}" if isinstance(cell, float) else "–" if cell is None else str(cell)

    if as_csv:
        write_rows([header, *rows], sys.stdout.buffer)
    else:
        print(markdown_table([list(header), *(list(map(shown, row)) for row in rows)]))
