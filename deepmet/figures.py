"""Save a matplotlib figure."""

from pathlib import Path
from typing import Any

from deepmet.files import staged


def save_figure(figure: Any, path: Path) -> None:
    """Write a figure whole or not at all, in the format that the extension names."""
    with staged(path) as draft:
        figure.savefig(draft, format=path.suffix[1:] or "png", dpi=120)
