"""Write a tagged study in another format, without tagging it again."""

import argparse
import sys

from deepmet.cli.shared import add_output_arguments, add_study_argument
from deepmet.formats import format_of, write_to
from deepmet.outputs import check_output
lazy from deepmet import study


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Describe the options."""
    add_study_argument(parser)
    add_output_arguments(parser)


def run(args: argparse.Namespace) -> None:
    """Run the subcommand."""
    form = format_of(args.output, args.format)
    check_output(args.output, args.overwrite, [args.study])
    analyses = list(study.read(args.study))
    if args.output:
        study.write(analyses, args.output, form, args.overwrite)
    else:
        write_to(sys.stdout.buffer, analyses, form)
