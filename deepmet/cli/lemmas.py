"""List the most frequent metaphorical lemmas, or those that set two groups apart."""

import argparse

from deepmet.cli.shared import add_study_argument, add_table_arguments, positive, print_table
lazy from deepmet import study


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Describe the options."""
    add_study_argument(parser)
    names = ("COLUMN", "FIRST", "SECOND")
    parser.add_argument("--compare", nargs=3, metavar=names, help="such as: genre news fiction")
    parser.add_argument("--limit", type=positive, default=25, metavar="N", help="default: 25")
    add_table_arguments(parser)


def run(args: argparse.Namespace) -> None:
    """Run the subcommand."""
    analyses = study.read(args.study)
    if args.compare:
        column, first, second = args.compare
        keys = study.key_lemmas(analyses, column, first, second, args.limit, args.pos)
        header = ["lemma", "typical of", first, second, "log-likelihood", "log ratio"]
        print_table(keys, header, args.csv)
    else:
        rows = study.frequent_lemmas(analyses, args.limit, args.pos)
        print_table(rows, ["lemma", "metaphorical uses", "all uses"], args.csv)
