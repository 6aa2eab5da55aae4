"""Mark the metaphors in texts."""

import argparse
import sys

from deepmet.cli.shared import (
    add_model_arguments,
    add_output_arguments,
    load_detector,
)
from deepmet.formats import format_of
from deepmet.inputs.documents import KINDS, input_files, read_files
from deepmet.outputs import check_output
lazy from deepmet.jobs import Job, Spool


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Describe the options."""
    add = parser.add_argument
    hint = "a text, .docx, table, JSON Lines or CoNLL file, a folder of those, or -"
    add("paths", nargs="+", metavar="PATH", help=hint)
    add_output_arguments(parser)
    add("--input-format", choices=KINDS, help="default: by each file's extension")
    add("--text-column", default="text", metavar="C", help="the column or key that holds the text")
    add_model_arguments(parser)


def run(args: argparse.Namespace) -> None:
    """Run the subcommand."""
    files, form = input_files(args.paths), format_of(args.output, args.format)
    check_output(args.output, args.overwrite, (file for file, _ in files))
    documents = Spool(read_files(files, args.text_column, args.input_format))
    Job(load_detector(args), documents, args.output).run(form, sys.stdout.buffer)
