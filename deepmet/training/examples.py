"""Triples as the rows and batches that the Trainer takes."""

import random
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain
from typing import Any

import numpy as np
import pandas as pd
import torch
from transformers import TrainerCallback

from configuration_deepmet import UNIVERSAL_POS
from deepmet.corpora.passages import to_passages
from deepmet.training.arguments import DataArguments
from modeling_deepmet import IGNORE
from processing_deepmet import (
    DeepMetProcessor,
    Passage,
    PassageProcessor,
    Sentence,
    Stretch,
    Window,
    first_numbers,
    window_length,
)

RECASINGS = (str.lower, str.lower, str.title, str.upper)
RECASED_RUN = 5


class Examples(torch.utils.data.Dataset[Any]):
    """The rows of some triples, as tagging would read them.

    The triples need more columns: `truth` (0 to 1, or negative if unlabelled), `weight` and `bias`.
    """

    def __init__(self, triples: pd.DataFrame, processor: DeepMetProcessor) -> None:
        self.processor = processor
        self.passages = to_passages(triples)
        self.labelled = (triples["truth"] >= 0).tolist()
        # The extra last entry is what padding, with its query number of -1, looks up.
        self.answers = {
            "labels": _padded(triples["truth"], -1),
            "weights": _padded(triples["weight"], 0),
            "biases": _padded(triples["bias"], 0),
            "pos_labels": _indices(triples["pos"], UNIVERSAL_POS),
            "fgpos_labels": _indices(triples["fgpos"], processor.config.fgpos_labels),
        }
        self.rows = self._rows()

    def _rows(self) -> list[Any]:
        rows = self.processor.rows(self.passages)
        if isinstance(self.processor, PassageProcessor):
            return [row for row in rows if self._has_label(row[0])]
        return [row for row in rows if self.labelled[row.number]]

    def _has_label(self, window: Window) -> bool:
        return any(self.labelled[query.number] for part in window for query in part.queries)

    def __len__(self) -> int:
        return len(self.rows)

    def __getitem__(self, index: int) -> tuple[Examples, Any]:
        return self, self.rows[index % len(self.rows)]


def collate(items: Sequence[tuple[Examples, Any]]) -> dict[str, torch.Tensor]:
    """Pad rows into a batch, with the answers that their own examples hold."""
    examples = items[0][0]
    batch = examples.processor.collate([row for _, row in items])
    return batch | {key: all_[batch["query_numbers"]] for key, all_ in examples.answers.items()}


def _padded(values: pd.Series[float], filler: float) -> torch.Tensor:
    return torch.from_numpy(np.append(values, filler)).float()


def _indices(tags: pd.Series[str], names: Sequence[str]) -> torch.Tensor:
    known = pd.Index(names).get_indexer(pd.Index(tags))
    return torch.from_numpy(np.append(np.where(known < 0, IGNORE, known), IGNORE))


class RedrawnExamples(Examples, TrainerCallback):
    """Passage rows for training: each epoch has other window edges, packed into full rows.

    The triples also need a `last_weight`, for the last epoch.
    """

    def __init__(
        self,
        triples: pd.DataFrame,
        processor: PassageProcessor,
        data: DataArguments,
        epochs: int,
        seed: int,
    ) -> None:
        self.reader, self.data = processor, data
        self.seeds = [f"{seed}/{epoch}" for epoch in range(epochs)]
        super().__init__(triples, processor)
        self.weights = self.answers["weights"]
        self.last_weights = _padded(triples["last_weight"], 0)

    def _rows(self) -> list[Any]:
        sentences = list(chain.from_iterable(self.passages))
        numbers = first_numbers(sentences)
        # The epochs share these tokens, which spares a large text most of its time and memory.
        typed = self.reader.stretches(sentences, numbers)
        self.epochs = []
        for rng in map(random.Random, self.seeds):
            drawn = chain.from_iterable(self._recase(passage, rng) for passage in self.passages)
            changed = {at: new for at, new in enumerate(drawn) if new is not sentences[at]}
            tokens = self.reader.stretches([*changed.values()], [numbers[at] for at in changed])
            recased = dict(zip(changed, tokens, strict=True))
            stretches = [recased.get(at, own) for at, own in enumerate(typed)]
            self.epochs.append(self._draw(stretches, rng))
        return self.epochs[0]

    def __len__(self) -> int:
        # The Trainer needs one length, so the shorter epochs repeat a few rows.
        return max(map(len, self.epochs))

    def on_epoch_begin(self, args: Any, state: Any, control: Any, **kwargs: Any) -> None:
        """Turn to the epoch's rows and weights, after a resume too."""
        epoch = int(state.epoch or 0) % len(self.epochs)
        self.rows = self.epochs[epoch]
        last = epoch == len(self.epochs) - 1
        self.answers["weights"] = self.last_weights if last else self.weights

    def _draw(self, stretches: list[list[Stretch]], rng: random.Random) -> list[list[Window]]:
        room = self.reader.config.max_tokens
        windows: list[Window] = []
        for run in self.reader.runs(self.passages, stretches):
            for window in self.reader.windows(run, head_start=rng.randrange(room)):
                apart = rng.random() < self.data.lone_share
                windows += [[stretch] for stretch in window] if apart else [window]
        windows = list(filter(self._has_label, windows))
        rng.shuffle(windows)
        return pack(windows, room)

    def _recase(self, passage: Passage, rng: random.Random) -> Iterator[Sentence]:
        for start in range(0, len(passage), RECASED_RUN):
            recase = rng.choice(RECASINGS) if rng.random() < self.data.recased_share else str
            for sentence in passage[start : start + RECASED_RUN]:
                text = recase(sentence.text)
                # A few letters change length with their case, which would move the spans.
                changes = text != sentence.text and len(text) == len(sentence.text)
                yield replace(sentence, text=text) if changes else sentence


def pack(windows: Sequence[Window], room: int) -> list[list[Window]]:
    """Put each window, longest first, into the fullest row that has room for it."""
    rows: list[list[Window]] = []
    by_space: list[list[list[Window]]] = [[] for _ in range(room + 1)]
    for window in sorted(windows, key=window_length, reverse=True):
        length = window_length(window)
        space = next((space for space in range(length, room) if by_space[space]), room)
        if space == room:
            rows.append([])
        row = rows[-1] if space == room else by_space[space].pop()
        row.append(window)
        by_space[space - length].append(row)
    return rows
