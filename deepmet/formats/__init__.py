"""Write analyses for programs and for people. Each format has a module with a `write` function."""

from collections.abc import Iterable
from importlib import import_module
from pathlib import Path
from typing import BinaryIO

from deepmet.analysis import Analysis
from deepmet.errors import DeepMetError
from deepmet.files import staged
from deepmet.outputs import check_output

# Each format's extension and module. Modules are imported when they are needed.
FORMATS = {
    "text": (".txt", "terminal"),
    "jsonl": (".jsonl", "json_lines"),
    "csv": (".csv", "csv_table"),
    "xlsx": (".xlsx", "xlsx_table"),
    "conll": (".conll", "conll"),
    "marked": (None, "marked"),
    "label-studio": (".json", "label_studio"),
    "html": (".html", "report"),
}


def format_of(path: Path | None, given: str | None = None) -> str:
    """The format that was asked for, or else the one that a file's extension stands for."""
    by_extension = {extension: name for name, (extension, _) in FORMATS.items() if extension}
    name = given or (by_extension.get(path.suffix.lower()) if path else "text")
    if name not in FORMATS:
        raise DeepMetError(f"{path} must end in {', '.join(by_extension)}, or come with a format")
    return name


def write_to(stream: BinaryIO, analyses: Iterable[Analysis], name: str) -> None:
    """Write analyses to an open stream."""
    import_module(f"{__name__}.{FORMATS[name][1]}").write(analyses, stream)


def write(
    analyses: Iterable[Analysis],
    path: str | Path,
    format: str | None = None,
    overwrite: bool = False,
) -> None:
    """Write analyses to a file, whole or not at all. By default, its extension picks the format."""
    name = format_of(Path(path), format)
    check_output(Path(path), overwrite)
    with staged(Path(path)) as draft, draft.open("wb") as stream:
        write_to(stream, analyses, name)
