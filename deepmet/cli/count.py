"""Count metaphor-related words per 1,000 words, with 95 per cent intervals."""

import argparse
from pathlib import Path

from deepmet.cli.shared import add_study_argument, add_table_arguments, print_table
from deepmet.errors import require_extra
from deepmet.outputs import check_output
lazy from deepmet import study
lazy from deepmet.figures import save_figure
lazy from deepmet.study.chart import chart


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Describe the options."""
    add_study_argument(parser)
    parser.add_argument("--by", help="text, pos, or a column such as genre (default: overall)")
    parser.add_argument("--chart", type=Path, metavar="FILE", help="draw a .png, .svg or .pdf too")
    parser.add_argument("--overwrite", action="store_true", help="replace the chart if it exists")
    add_table_arguments(parser)


def run(args: argparse.Namespace) -> None:
    """Run the subcommand."""
    check_output(args.chart, args.overwrite, [args.study])
    if args.chart:
        require_extra("plots", "A chart")
    rows = study.count(study.read(args.study), args.by, args.pos)
    if args.chart:
        save_figure(chart(rows), args.chart)
    header = [args.by or "", "texts", "words", "metaphors", "per 1,000", "from", "to"]
    print_table(rows, header, args.csv)
