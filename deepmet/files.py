"""List files, and write files and folders whole or not at all."""

import hashlib
import io
import json
import os
import shutil
import uuid
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, BinaryIO, TextIO

from deepmet.errors import DeepMetError, notify


def read_json(path: Path) -> Any:
    """A JSON file that this project wrote."""
    try:
        return json.loads(path.read_bytes())
    except ValueError as error:
        raise DeepMetError(f"{path} is damaged: {error}") from error


def list_files(path: Path, suffixes: Sequence[str]) -> list[Path]:
    """A file itself, or a folder's files of the given kinds. Those left out are listed."""
    if not path.exists():
        raise DeepMetError(f"{path}: no such file or folder")
    if not path.is_dir():
        return [path]
    kept: list[Path] = []
    left_out: list[Path] = []
    for file in sorted(path.rglob("*"), key=Path.as_posix):
        if file.is_dir() and not file.is_symlink():
            continue
        hidden = any(part.startswith((".", "~$")) for part in file.relative_to(path).parts)
        wanted = not hidden and file.name.lower().endswith(tuple(suffixes)) and file.is_file()
        (kept if wanted else left_out).append(file)
    if left_out:
        notify(f"Left out of {path}: " + ", ".join(str(f.relative_to(path)) for f in left_out))
    if not kept:
        raise DeepMetError(f"{path} holds no file that ends in {', '.join(suffixes)}")
    return kept


def check_free(path: Path, overwrite: bool = False) -> None:
    """Refuse a place that holds something. Only a file may be overwritten, and only on request."""
    if path.is_dir() and any(path.iterdir()):
        raise DeepMetError(f"{path} already exists and is not empty: choose another place")
    if path.exists() and not (path.is_dir() or (overwrite and path.is_file())):
        raise DeepMetError(f"{path} already exists: choose another name")


@contextmanager
def staged(path: Path, workspace: Path | None = None) -> Iterator[Path]:
    """Give a hidden place to write a file or folder, and move it to `path` once it is whole."""
    path = path.resolve()
    workspace = workspace or path.parent
    workspace.mkdir(parents=True, exist_ok=True)
    draft = workspace / f".{path.stem}.{uuid.uuid4().hex[:8]}.partial{path.suffix}"
    try:
        yield draft
        os.replace(draft, path)
    finally:
        if draft.is_dir():
            shutil.rmtree(draft)
        draft.unlink(missing_ok=True)


@contextmanager
def as_text(stream: BinaryIO) -> Iterator[TextIO]:
    """Write UTF-8 to a stream, which stays open."""
    out = io.TextIOWrapper(stream, encoding="utf-8", errors="replace", newline="")
    try:
        yield out
    finally:
        out.detach()


def write_text(path: Path, text: str) -> None:
    """Write a UTF-8 file whole, or not at all."""
    with staged(path) as draft:
        draft.write_text(text, encoding="utf-8", newline="")


def write_json(path: Path, value: Any) -> None:
    """Write a JSON file whole, or not at all."""
    write_text(path, json.dumps(value, indent=2, ensure_ascii=False) + "\n")


def digest(text: str) -> str:
    """A short name that changes with the text."""
    return hashlib.sha256(text.encode()).hexdigest()[:12]
