"""Write a model as a self-contained repo, ready to load or push."""

import argparse
from pathlib import Path

from deepmet.cli.shared import add_model_arguments


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Describe the options."""
    parser.add_argument("folder", type=Path, metavar="DIR", help="a new or empty folder")
    add_model_arguments(parser, scoring=False)


def run(args: argparse.Namespace) -> None:
    """Run the subcommand."""
    from deepmet.files import check_free

    check_free(args.folder)

    from deepmet.models.loading import ModelSource
    from deepmet.publishing.repo import export

    export(ModelSource.find(args.model, args.lang), args.folder)
