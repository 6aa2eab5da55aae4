"""The rate and the peak memory of `deepmet tag` on large inputs, as many texts and as one file."""

import argparse
import tempfile
from pathlib import Path

from measuring import deepmet, sample, write_texts

from deepmet import study


def main() -> None:
    """Print a line for each size and shape."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("texts", nargs="+", type=Path, help="running text, as deepmet tag reads it")
    parser.add_argument("--words", nargs="+", type=int, default=[1_000_000, 10_000_000])
    args = parser.parse_args()
    texts = [document.text for document in study.read_documents(*args.texts)]
    for words in args.words:
        for shape in ("many texts", "one file"):
            with tempfile.TemporaryDirectory() as name:
                source, output = Path(name, "in.txt"), Path(name, "out.jsonl")
                if shape == "one file":
                    with source.open("w", encoding="utf-8") as file:
                        file.writelines(text + "\n\n" for text in sample(texts, words))
                else:
                    source = write_texts(sample(texts, words), Path(name, "in.jsonl"))
                cost = deepmet("tag", source, "-o", output)
                with output.open("rb") as stream:
                    # Each word has one "{", and the few others do not show at this size.
                    tagged = sum(b.count(b"{") for b in iter(lambda: stream.read(1 << 24), b""))
            rate = f"{tagged / cost.seconds:,.0f} words a second"
            print(f"{words:,} words, {shape}: {rate}, {cost.megabytes:,.0f} MB", flush=True)


if __name__ == "__main__":
    main()
