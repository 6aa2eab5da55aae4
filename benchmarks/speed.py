"""Words a second, from raw text to finished results, beside a stock transformers tagger."""

import argparse
import gc
import statistics
import tempfile
import time
from collections.abc import Callable, Sequence
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any

import spacy
import torch
from measuring import deepmet, sample, write_texts
from transformers import pipeline

from configuration_deepmet import DeepMetConfig
from deepmet import Detector, study
from deepmet.backends import pipeline_for
from deepmet.backends.bf16 import bf16_helps
from deepmet.formats.terminal import markdown_table
from deepmet.models.encoders import Encoder, quietly
from processing_deepmet import split_sentences
lazy from deepmet.backends.int8 import MODEL_FILE, compile_model
lazy from deepmet.backends.runtime import INPUTS

ENCODER = "FacebookAI/roberta-base"
SENTENCE = "Inflation devoured their savings, and the plan for a house slowly withered last year."
PRODUCTS = ("FullyConnected", "Convolution")
type Tagger = Callable[[Sequence[str]], Any]


def count_words(texts: Sequence[str]) -> int:
    """Words without punctuation, counted alike for every tagger."""
    return sum(len(sentence.spans) for text in texts for sentence in split_sentences(text))


def seconds(work: Callable[[], Any]) -> float:
    """The wall time of one call."""
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def stock_tagger() -> Tagger:
    """Sentences sorted by length, 16 at a time. No entity is kept, which spares it that work."""
    with quietly():
        tagger = pipeline("token-classification", ENCODER, ignore_labels=["LABEL_0", "LABEL_1"])

    def tag(texts: Sequence[str]) -> Any:
        sentences = [sentence.text for text in texts for sentence in split_sentences(text)]
        return tagger(sorted(sentences, key=len), batch_size=16)

    return tag


def query_reading() -> Tagger:
    """One fold of the paper's design. Its head is untrained, which does not change its speed."""
    encoder = Encoder.fetch(ENCODER)
    model = encoder.with_heads(DeepMetConfig(encoder.config(), reading="query"))
    return pipeline_for(model, encoder.tokenizer())


def piped(detector: Detector) -> Tagger:
    """`Detector.pipe`, run to its end."""
    return lambda texts: list(detector.pipe(texts))


def product_share(detector: Detector, texts: Sequence[str]) -> float:
    """The share of a torch back end's time that goes into the linear layers, on one stream."""
    detector.pipeline.model.streams = 1  # type: ignore[assignment]
    with torch.profiler.profile() as profile:
        wall = seconds(lambda: list(detector.pipe(texts)))
    events = (event for event in profile.key_averages() if event.key == "aten::addmm")
    return float(sum(event.cpu_time_total for event in events) / 1e6 / wall)


def int8_product_share(detector: Detector, texts: Sequence[str]) -> float:
    """The same for OpenVINO, on one core."""
    model: Any = detector.pipeline.model
    compiled = compile_model(model.folder / MODEL_FILE, PERF_COUNT=True, INFERENCE_NUM_THREADS=1)
    request = compiled.create_infer_request()

    class Counted:
        device = model.device

        def __call__(self, **batch: Any) -> Any:
            outputs = request.infer([batch[name].contiguous().numpy() for name in INPUTS])
            layers = (n for n in request.profiling_info if n.node_type in PRODUCTS)
            spent.append(sum(layer.real_time.total_seconds() for layer in layers))
            return {port.any_name: torch.from_numpy(values) for port, values in outputs.items()}

    spent: list[float] = []
    detector.pipeline.model = Counted()  # type: ignore[assignment]
    wall = seconds(lambda: list(detector.pipe(texts)))
    # OpenVINO gives each layer's mean time over all calls so far.
    return spent[-1] * len(spent) / wall


def main() -> None:
    """Print the tables."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("texts", nargs="+", type=Path, help="running text, as deepmet tag reads it")
    parser.add_argument("--words", type=int, default=150_000)
    parser.add_argument("--rows", type=int, default=20_000, help="one-sentence rows")
    args = parser.parse_args()
    everything = [document.text for document in study.read_documents(*args.texts)]
    texts = list(sample(everything, args.words))
    others = [text[: len(text) // 3] for text in everything if text not in texts]
    # The slow taggers read the start of each text.
    starts = [text[: text.rfind(".", 0, len(text) // 3) + 1] for text in texts]
    sentences = (
        s.text for text in sample(everything, 25 * args.rows) for s in split_sentences(text)
    )
    rows = list(islice(sentences, args.rows))

    default = Detector.from_pretrained()
    precisions = ["fp32", "bf16"] if bf16_helps(on_cpu=True) else ["fp32"]
    in_torch = [Detector.from_pretrained(precision=name) for name in precisions]
    nlp = spacy.blank("en")
    nlp.add_pipe("deepmet")
    taggers: list[tuple[str, Tagger, Sequence[str]]] = [
        ("baseline: stock roberta-base, fp32", stock_tagger(), starts),
        ("query reading, one fold, fp32", query_reading(), rows[:20]),
        *((f"Detector.pipe, {d.backend}", piped(d), starts) for d in (*in_torch, default)),
        ("the same, on the whole texts", piped(default), texts),
        ("pipeline", default.pipeline, texts),
        ("spaCy component", lambda texts: list(nlp.pipe(texts)), texts),
        (f"Detector.pipe, {len(rows):,} one-sentence rows", piped(default), rows),
    ]
    results = []
    for name, tag, inputs in taggers:
        # Each warms up on other texts, as kernels are built on first use.
        tag(inputs[:1] if len(inputs) <= 20 else others[: len(texts) // 5])
        words = count_words(inputs)
        gc.collect()  # None pays for the garbage of the one before.
        results.append((name, words, seconds(partial(tag, inputs))))

    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        one = write_texts([SENTENCE], folder / "one.jsonl")
        start_up = statistics.median(deepmet("tag", one).seconds for _ in range(3))
        whole = deepmet("tag", write_texts(texts, folder / "in.jsonl"), "-o", folder / "out.jsonl")
        results.append(
            ("deepmet tag, less its start-up", count_words(texts), whole.seconds - start_up)
        )

    baseline = results[0][1] / results[0][2]
    table = [[name, f"{n:,}", f"{n / s:,.0f}", f"{n / s / baseline:.2f}"] for name, n, s in results]
    print(markdown_table([["tagger", "words", "words a second", "× baseline"], *table]))
    for detector in (*in_torch, default):
        times = [seconds(partial(detector, SENTENCE)) for _ in range(50)]
        print(f"one sentence, {detector.backend}: {1000 * statistics.median(times):.1f} ms")
    print(f"deepmet tag on one sentence: {start_up:.1f} s")
    print(f"deepmet --help: {statistics.median(deepmet('--help').seconds for _ in range(5)):.2f} s")
    for detector in (in_torch[-1], default):
        share = int8_product_share if "int8" in detector.backend else product_share
        print(
            f"matrix products, {detector.backend}: {share(detector, starts[:20]):.0%} of the time"
        )


if __name__ == "__main__":
    main()
