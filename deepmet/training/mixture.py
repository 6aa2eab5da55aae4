"""The corpora of a run, each with its weight and bias in the loss."""

from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from deepmet.corpora.annotations import NO_TRACK, wording
from deepmet.corpora.passages import TRACKS, some_blocks
from deepmet.corpora.store import Corpus
from deepmet.errors import DeepMetError
from deepmet.files import digest
from deepmet.inputs.labels import UNLABELLED
from deepmet.training.arguments import DataArguments
from deepmet.training.balance import Balance, other_verbs

TRIPLE_COLUMNS = ["id", "block", "sentence", "start", "end", "fgpos", "track", "label"]


class Mixture:
    """The corpus, which folds are held out of, and what is only trained on beside it."""

    def __init__(self, data: DataArguments) -> None:
        self.data = data
        self.corpora: list[Corpus] = []
        self.settings: dict[str, Any] = {**data.mixture}
        triples = self._load("corpus", data.corpus)
        self.running = self.more = self.balance = None
        if data.running_text:
            running = self._load("running_text", data.running_text)
            self.running, self.balance = self._weighted(running), Balance.between(triples, running)
            if other_verbs(triples).empty:
                raise DeepMetError(
                    "with --running_text, the corpus needs unlabelled verbs to set α by"
                )
        self.triples = self._chosen(triples)
        if data.more_examples:
            self.more = self._chosen(self._load("more_examples", data.more_examples))
            self.settings["more_repeats"] = data.more_repeats
            self._check_more(self.more)

    @property
    def everything(self) -> pd.DataFrame:
        """The triples of all the corpora."""
        return pd.concat([self.triples, self.running, self.more])

    @property
    def shows_neighbours(self) -> bool:
        """Whether the model may read neighbours: not if only another language showed it any."""
        if len({corpus.info.language for corpus in self.corpora}) == 1:
            return True
        return bool(pd.concat([self.triples, self.more])["sentence_number"].any())

    def training(self, own: pd.DataFrame, seed: str) -> pd.DataFrame:
        """A fold's part of the corpus, with its share of the others."""
        parts = [own]
        if self.running is not None:
            parts.append(some_blocks(self.running, self.data.running_share, seed))
        if self.more is not None:
            parts += [self.more] * self.data.more_repeats
        return pd.concat(parts)

    def _load(self, option: str, path: Path) -> pd.DataFrame:
        self.corpora.append(corpus := Corpus.load(path))
        triples = corpus.triples("train")
        table = triples[TRIPLE_COLUMNS].to_csv(index=False, lineterminator="\n")
        self.settings[option] = f"{corpus.info.name} ({digest(table)})"
        return triples

    def _check_more(self, more: pd.DataFrame) -> None:
        if self.corpora[-1].info.language != self.corpora[0].info.language:
            raise DeepMetError("--more_examples must be in the language of --corpus")
        own = set(map(wording, set(self.triples["sentence"])))
        if shared := [text for text in more["sentence"].unique() if wording(text) in own]:
            raise DeepMetError(
                f"{shared[0]!r} is in both --corpus and --more_examples, so no fold could hold "
                "it out: remove it from one"
            )

    def _chosen(self, triples: pd.DataFrame) -> pd.DataFrame:
        """Weigh examples against the running text, and allow for their own share of metaphors."""
        bias = 0.0 if self.running is None else Balance.between(triples, self.running).bias
        triples = self._weighted(triples, bias)
        triples[["weight", "last_weight"]] *= self.data.corpus_weight
        triples["last_weight"] *= self.data.last_epoch_weight
        return triples

    def _weighted(self, triples: pd.DataFrame, bias: float = 0.0) -> pd.DataFrame:
        """Add what the loss needs: each word's `truth`, its weights and its `bias`."""
        truth = triples["label"].astype(float)
        if self.data.targets_only in TRACKS:
            off_track = ~triples["track"].isin(TRACKS[self.data.targets_only])
            truth[off_track] = UNLABELLED
            triples = triples.assign(track=triples["track"].mask(off_track, NO_TRACK))
        weight = np.where(triples["track"] == NO_TRACK, 1.0, self.data.target_weight)
        return triples.assign(truth=truth, weight=weight, last_weight=weight, bias=bias)
