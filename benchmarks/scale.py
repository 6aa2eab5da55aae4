"""The rate and the peak memory of `deepmet tag` on large inputs, as many texts and as one file."""

import argparse
import tempfile
from pathlib import Path

from measuring import deepmet, run, sample, write_texts

from deepmet import study

SHAPES = ["many texts", "one file"]
# The bundled model's tokenizer, before an encoder that costs next to nothing. It is made in another
# process, as Linux counts a parent's memory into its child's peak.
STAND_IN = """
import sys
from deepmet.models.loading import ModelSource
from modeling_deepmet import DeepMetModel

source = ModelSource.find()
sizes = dict(hidden_size=16, intermediate_size=16, num_attention_heads=1, num_hidden_layers=1)
source.config.encoder_config.update(sizes)
DeepMetModel(source.config).save_pretrained(sys.argv[1])
source.tokenizer.save_pretrained(sys.argv[1])
"""


def main() -> None:
    """Print a line for each size and shape."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("texts", nargs="+", type=Path, help="running text, as deepmet tag reads it")
    parser.add_argument("--words", nargs="+", type=int, default=[1_000_000, 10_000_000])
    parser.add_argument("--shapes", nargs="+", choices=SHAPES, default=SHAPES)
    hint = "use a tiny random model, to see quickly what all but the encoder costs"
    parser.add_argument("--stand-in", action="store_true", help=hint)
    args = parser.parse_args()
    texts = [document.text for document in study.read_documents(*args.texts)]
    for words in args.words:
        for shape in args.shapes:
            with tempfile.TemporaryDirectory() as name:
                source, output = Path(name, "in.txt"), Path(name, "out.jsonl")
                if shape == "one file":
                    with source.open("w", encoding="utf-8") as file:
                        file.writelines(text + "\n\n" for text in sample(texts, words))
                else:
                    source = write_texts(sample(texts, words), Path(name, "in.jsonl"))
                flags: list[object] = []
                if args.stand_in:
                    run("-c", STAND_IN, model := Path(name, "model"))
                    flags = ["--model", model, "--precision", "fp32"]
                cost = deepmet("tag", source, "-o", output, *flags)
                with output.open("rb") as stream:
                    # Each word has one "{", and the few others do not show at this size.
                    tagged = sum(b.count(b"{") for b in iter(lambda: stream.read(1 << 24), b""))
            rate = f"{tagged / cost.seconds:,.0f} words a second"
            print(f"{words:,} words, {shape}: {rate}, {cost.megabytes:,.0f} MB", flush=True)


if __name__ == "__main__":
    main()
