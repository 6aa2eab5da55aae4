"""Apply reviewed sheets or a Label Studio export to a study."""

import argparse
from pathlib import Path

from deepmet.cli.shared import add_study_argument
from deepmet.outputs import check_output
lazy from deepmet import study


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Describe the options."""
    add_study_argument(parser)
    add = parser.add_argument
    add("reviews", nargs="+", type=Path, metavar="REVIEW", help="a sheet, or a .json export")
    add("-o", "--output", type=Path, required=True, metavar="FILE", help="the corrected study")


def run(args: argparse.Namespace) -> None:
    """Run the subcommand."""
    check_output(args.output, False, [args.study, *args.reviews])
    before = list(study.read(args.study))
    reviews = study.read_reviews(before, *args.reviews)
    after = study.correct(before, reviews)
    study.write(after, args.output)
    verdicts = ([word.metaphor for a in each for word in a.words] for each in (before, after))
    changed = sum(old != new for old, new in zip(*verdicts, strict=True))
    print(f"{len(set().union(*reviews.values())):,} words reviewed, {changed:,} verdicts changed")
