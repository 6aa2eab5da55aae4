"""Show metaphors in their contexts."""

import argparse

from deepmet.cli.shared import add_study_argument, add_table_arguments, print_table
lazy from deepmet import study
lazy from deepmet.formats.terminal import printable
lazy from deepmet.study.lines import Line

REACH = 40


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Describe the options."""
    add_study_argument(parser)
    parser.add_argument("word", nargs="?", metavar="WORD", help="any form of it (default: all)")
    parser.add_argument("--literal-too", action="store_true", help="show literal uses as well")
    parser.add_argument("--sort", choices=["text", "score", "left", "right"], default="text")
    add_table_arguments(parser)


def run(args: argparse.Namespace) -> None:
    """Run the subcommand."""
    analyses = study.read(args.study)
    lines = study.concordance(analyses, args.word, args.pos, args.literal_too, args.sort, REACH)
    if args.csv:
        print_table(lines, Line._fields, as_csv=True)
        return
    for line in lines:
        word = f"[{line.word}]" if line.metaphor else line.word
        score = "    " if line.score is None else f"{line.score:.2f}"
        print(
            printable(
                f"{score} {line.left:>{REACH + 2}}{word + line.right:<{REACH + 14}} {line.id}"
            )
        )
