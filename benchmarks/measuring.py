"""What the benchmarks share: texts of a given size, and the cost of a command."""

import json
import os
import random
import subprocess
import sys
import time
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

ROOT = Path(__file__).parent.parent


class Cost(NamedTuple):
    """Wall time, and the peak memory of the largest process."""

    seconds: float
    megabytes: float


def run(*arguments: Any) -> Cost:
    """Run Python with some arguments, and discard what it prints."""
    start = time.perf_counter()
    process = subprocess.Popen([sys.executable, *map(str, arguments)], stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise SystemExit(f"failed: {process.args!r}")
    return Cost(time.perf_counter() - start, usage.ru_maxrss / 1024)


def deepmet(*arguments: Any) -> Cost:
    """Run the `deepmet` command."""
    return run("-m", "deepmet", *arguments)


def sample(texts: Sequence[str], words: int) -> Iterator[str]:
    """Texts in a seeded order, up to so many space-separated words.

    A text that has to be used again has its lines shuffled, so that no cache has seen it.
    """
    rng = random.Random(0)
    while True:
        texts = rng.sample(texts, len(texts))
        for text in texts:
            yield text
            if (words := words - len(text.split())) <= 0:
                return
        texts = ["\n".join(rng.sample(lines, len(lines))) for lines in map(str.splitlines, texts)]


def write_texts(texts: Iterable[str], path: Path) -> Path:
    """Write texts as JSON Lines, in four groups."""
    with path.open("w", encoding="utf-8") as file:
        for number, text in enumerate(texts):
            file.write(json.dumps({"id": number, "text": text, "group": number % 4}) + "\n")
    return path
