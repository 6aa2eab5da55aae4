"""Try a model in the browser."""

import argparse

from deepmet.cli.shared import add_model_arguments, load_detector
from deepmet.errors import require_extra
lazy from deepmet.demo import launch


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Describe the options."""
    parser.add_argument("--host", default="127.0.0.1", help="default: this machine only")
    parser.add_argument("--port", type=int, help="default: the first free port from 7860")
    add_model_arguments(parser)


def run(args: argparse.Namespace) -> None:
    """Run the subcommand."""
    require_extra("demo", "The demo")
    launch(load_detector(args), args.host, args.port)
