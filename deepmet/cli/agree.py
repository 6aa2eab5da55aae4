"""Measure agreement among reviewers, and between them and the model."""

import argparse
from pathlib import Path

from deepmet.cli.shared import add_study_argument, print_table
lazy from deepmet import study


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Describe the options."""
    add_study_argument(parser)
    add = parser.add_argument
    add("reviews", nargs="+", type=Path, metavar="REVIEW", help="a sheet, or a .json export")
    add("--csv", action="store_true", help="print CSV, with full precision")


def run(args: argparse.Namespace) -> None:
    """Run the subcommand."""
    analyses = list(study.read(args.study))
    rows = study.agreement(analyses, study.read_reviews(analyses, *args.reviews))
    print_table(rows, ["raters", "words", "Cohen's κ", "Krippendorff's α"], args.csv)
