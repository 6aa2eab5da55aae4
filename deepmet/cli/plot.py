"""Draw a corpus's distributions, or a run's precision, recall and F1 against alpha."""

import argparse
from pathlib import Path

from deepmet.errors import require_extra
from deepmet.outputs import check_output
lazy from deepmet.evaluation.plots import draw
lazy from deepmet.figures import save_figure


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Describe the options."""
    add = parser.add_argument
    add("figure", choices=["labels", "lengths", "pos", "alpha"])
    add(
        "source",
        type=Path,
        metavar="SOURCE",
        help="a corpus; for alpha, a run's folder or a file from `deepmet evaluate --scores`",
    )
    add("-o", "--output", type=Path, required=True, metavar="FILE", help=".png, .svg or .pdf")
    add("--overwrite", action="store_true", help="replace the output file if it exists")


def run(args: argparse.Namespace) -> None:
    """Run the subcommand."""
    require_extra("plots", "Plotting")
    check_output(args.output, args.overwrite, [args.source])
    save_figure(draw(args.figure, args.source), args.output)
