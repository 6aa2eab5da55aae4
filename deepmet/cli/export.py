"""Write a model as a self-contained repo, ready to load or push."""

import argparse
from pathlib import Path

from deepmet.cli.shared import add_model_arguments
from deepmet.files import check_free
lazy from deepmet.models.loading import ModelSource
lazy from deepmet.publishing.repo import export


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Describe the options."""
    parser.add_argument("folder", type=Path, metavar="DIR", help="a new or empty folder")
    add_model_arguments(parser, scoring=False)


def run(args: argparse.Namespace) -> None:
    """Run the subcommand."""
    check_free(args.folder)
    export(ModelSource.find(args.model, args.lang), args.folder)
