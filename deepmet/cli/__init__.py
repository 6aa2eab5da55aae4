"""The `deepmet` command. Each subcommand imports torch only once its options have been checked."""

import io
import sys
from collections.abc import Sequence
from importlib import import_module

from deepmet import __version__
from deepmet.cli.shared import Parser
from deepmet.errors import one_line_errors

COMMANDS = """tag convert count lemmas concordance explain review correct agree
    evaluate plot export demo ru""".split()


def main(argv: Sequence[str] | None = None) -> None:
    """Run a subcommand."""
    # torch imports Triton where it can, though no command compiles a kernel. At exit, Triton
    # would report as leaks the objects that `load_detector` keeps from the garbage collector.
    sys.modules.setdefault("triton", None)  # type: ignore[arg-type]
    parser = Parser(prog="deepmet", description="Find the words that are used metaphorically.")
    parser.add_argument("--version", action="version", version=__version__)
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    for name in COMMANDS:
        module = import_module(f"{__name__}.{name}")
        command = commands.add_parser(name, help=module.__doc__, description=module.__doc__)
        module.add_arguments(command)
        command.set_defaults(run=module.run)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")
    with one_line_errors("deepmet"):
        args = parser.parse_args(argv)
        args.run(args)
        sys.stdout.flush()
