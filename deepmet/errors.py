"""Faults that a user can mend, and how the commands report them."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.util import find_spec

EXTRAS = {
    "demo": ["gradio"],
    "fast": ["openvino", "nncf"],
    "plots": ["matplotlib"],
    "ru": ["pymorphy3", "razdel", "natasha", "sklearn"],
}


class DeepMetError(ValueError):
    """A fault in an input, a model or an option. The message names the cause and the place."""


def notify(message: str) -> None:
    """Tell the user something on standard error, which keeps standard output for results."""
    print(message, file=sys.stderr, flush=True)


def first_line(error: BaseException) -> str:
    """An error's cause in one line. Libraries add advice on further lines."""
    if isinstance(error, OSError) and error.strerror:
        return f"{error.filename}: {error.strerror}" if error.filename else error.strerror
    return next(iter(str(error).strip().splitlines()), type(error).__name__)


@contextmanager
def one_line_errors(program: str) -> Iterator[None]:
    """End a command with one line and a non-zero status, where Python would print a traceback."""
    try:
        yield
    except BrokenPipeError:
        # Python flushes standard output again at exit, which would fail a second time.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        raise SystemExit(141) from None
    except KeyboardInterrupt:
        notify(f"{program}: interrupted")
        raise SystemExit(130) from None
    except Exception as error:
        cause = _user_fault(error)
        if cause is None or os.environ.get("DEEPMET_TRACEBACK"):
            raise
        notify(f"{program}: error: {cause}")
        raise SystemExit(1) from None


def _user_fault(error: Exception) -> str | None:
    """What to say of an error that lies in the input or the machine, and not in this program."""
    if isinstance(error, MemoryError | RecursionError):
        return "the input is too large, or too deeply nested, for this machine's memory"
    # Libraries wrap a full disk in errors of their own, and those in Rust keep only its words.
    if isinstance(error, ValueError | OSError) or "(os error " in str(error):
        return first_line(error)
    return first_line(error.__context__) if isinstance(error.__context__, OSError) else None


def has_extra(extra: str) -> bool:
    """Whether an extra's packages are installed."""
    return all(map(find_spec, EXTRAS[extra]))


def require_extra(extra: str, feature: str) -> None:
    """Refuse a feature whose optional packages are not installed."""
    if not has_extra(extra):
        raise DeepMetError(
            f"{feature} needs the `{extra}` extra: "
            f'run `pip install ".[{extra}]"` in the DeepMet folder'
        )
