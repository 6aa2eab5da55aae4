"""Write a sheet for a reviewer to label, least certain words first."""

import argparse
from pathlib import Path

from deepmet.cli.shared import add_study_argument, positive
lazy from deepmet import study


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Describe the options."""
    add_study_argument(parser)
    add = parser.add_argument
    add("-o", "--output", type=Path, required=True, metavar="FILE", help="a new .xlsx or .csv file")
    add("--limit", type=positive, metavar="N", help="how many words (default: all)")
    add("--pos", help="only words with this Universal POS tag, such as VERB")


def run(args: argparse.Namespace) -> None:
    """Run the subcommand."""
    words = study.write_sheet(study.read(args.study), args.output, args.limit, args.pos)
    print(f"{args.output}: {words:,} words. In the label column, 1 is metaphor and 0 is literal.")
