"""Show the context words that most move the score of a word or phrase."""

import argparse

from deepmet.cli.shared import add_model_arguments, load_detector, positive, print_table
lazy from deepmet.formats.terminal import printable
lazy from pipeline_deepmet import is_metaphor


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Describe the options."""
    parser.add_argument("text", metavar="TEXT", help="the text itself, in quotes")
    parser.add_argument("query", metavar="QUERY", help="a word or phrase in it")
    parser.add_argument("--limit", type=positive, default=5, metavar="N", help="default: 5")
    add_model_arguments(parser)


def run(args: argparse.Namespace) -> None:
    """Run the subcommand."""
    detector = load_detector(args)
    for found in detector.explain(args.text, args.query):
        verdict = "metaphor" if is_metaphor(found.score, detector.alpha) else "literal"
        print(printable(f"{found.query} at {found.start}: {verdict}, {found.score:.2f}"))
        rows = [
            (word.word, word.start, f"{word.effect:+.2f}", found.score - word.effect)
            for word in found.influences[: args.limit]
        ]
        print_table(rows, ["context word", "at", "effect", "score without it"])
