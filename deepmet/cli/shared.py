"""Options that several subcommands take."""

import argparse
from typing import TYPE_CHECKING, NoReturn

from deepmet.errors import DeepMetError

if TYPE_CHECKING:
    from deepmet.detector import Detector


class Parser(argparse.ArgumentParser):
    """Reports a bad option in one line."""

    def error(self, message: str) -> NoReturn:
        raise DeepMetError(f"{message} (see {self.prog} --help)")


def add_model_arguments(parser: argparse.ArgumentParser, scoring: bool = True) -> None:
    """Add the options that choose a model and, with `scoring`, those that say how it runs."""
    parser.add_argument(
        "--model", metavar="M", help="a folder or Hub id (default: the bundled one)"
    )
    parser.add_argument("--lang", help="the language of the bundled model (default: en)")
    if scoring:
        parser.add_argument(
            "--alpha",
            type=float,
            metavar="A",
            help="the lowest score that counts as metaphor, from 0 to 1 (default: the model's own)",
        )
        parser.add_argument("--precision", choices=["fp32", "bf16"], default="fp32")


def load_detector(args: argparse.Namespace) -> "Detector":
    """The detector that the model options describe."""
    from deepmet.detector import Detector

    return Detector.from_pretrained(
        args.model, lang=args.lang, alpha=args.alpha, precision=args.precision
    )
