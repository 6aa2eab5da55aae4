"""A teacher's scores for a table of words, cached piece by piece so that a run resumes."""

import hashlib
import json
from collections.abc import Iterator, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

import pandas as pd
from accelerate import PartialState
from tqdm.auto import tqdm

from deepmet.backends import open_backend
from deepmet.errors import DeepMetError
from deepmet.files import staged
from deepmet.models.averaging import mean_model
from deepmet.models.encoders import quietly
from deepmet.models.loading import ModelSource
from deepmet.training.arguments import DataArguments
from processing_deepmet import Passage

PIECE_WORDS = 20_000


class Teacher:
    """A model or an ensemble that labels text for a student."""

    def __init__(self, data: DataArguments, cache: Path, args: Any) -> None:
        self.source = ModelSource.find(data.teacher)
        self.cache, self.args, self.group = cache, args, data.teacher_merge
        self.precision = data.teacher_precision or ("bf16" if args.bf16 else "fp32")
        self.temperature = data.teacher_temperature or 1.0
        folds = len(self.source.config.folds)
        if self.group and (self.group < 1 or not folds or folds % self.group):
            raise DeepMetError(
                f"--teacher_merge must divide the teacher's folds, which are {folds}"
            )

    def label(self, passages: Sequence[Passage]) -> pd.DataFrame:
        """The `score`, `pos` and `fgpos` of each query."""
        tables = [self._label(member, passages) for member in self._members]
        mean = sum(table["score"] for table in tables) / len(tables)
        return tables[0].assign(score=self._tempered(mean))

    @property
    def alpha(self) -> float:
        """The teacher's α, on the scale of the scores that `label` gives."""
        alpha: float = self.source.config.alpha
        return alpha if self.temperature == 1 else round(self._tempered(alpha), 2)

    def _tempered(self, score: Any) -> Any:
        """The probability whose log-odds are the score's, divided by the temperature."""
        metaphor, literal = (share ** (1 / self.temperature) for share in (score, 1 - score))
        return metaphor / (metaphor + literal)

    @cached_property
    def _members(self) -> list[ModelSource]:
        """The teacher itself or, kept in the cache, each group of its folds as one model."""
        if not self.group:
            return [self.source]
        starts = range(0, len(self.source.config.folds), self.group)
        folders = [self.cache / f"{self.source.version}-{n}-{n + self.group - 1}" for n in starts]
        with self.args.main_process_first(local=False):
            if not all(folder.exists() for folder in folders):
                folds = self.source.load().folds
                for start, folder in zip(starts, folders, strict=True):
                    if not folder.exists():
                        with staged(folder) as draft, quietly():
                            mean_model(folds[start : start + self.group]).save_pretrained(draft)
                            self.source.tokenizer.save_pretrained(draft)
        return [ModelSource.find(folder) for folder in folders]

    def _label(self, member: ModelSource, passages: Sequence[Passage]) -> pd.DataFrame:
        """The processes share out the work."""
        pieces = [(self._file(member, piece), piece) for piece in _pieces(passages)]
        state = PartialState()
        own = pieces[state.process_index :: state.num_processes]
        if missing := [(file, piece) for file, piece in own if not file.exists()]:
            pipeline, _ = open_backend(member, self.precision, self.args.device)
            for file, piece in tqdm(missing, "Labelling", disable=self.args.disable_tqdm):
                scores = pipeline.score(piece)
                table = {"score": scores.metaphor, "pos": scores.pos, "fgpos": scores.fgpos}
                with staged(file) as draft:
                    pd.DataFrame(table).fillna("").to_parquet(draft)
        state.wait_for_everyone()
        return pd.concat([pd.read_parquet(file) for file, _ in pieces], ignore_index=True)

    def _file(self, member: ModelSource, piece: Sequence[Passage]) -> Path:
        """Named by the weights and the words, so that a stale score can never be read."""
        words = [[(sentence.text, sentence.spans) for sentence in passage] for passage in piece]
        key = hashlib.sha256(json.dumps([member.version, self.precision, words]).encode())
        return self.cache / f"{key.hexdigest()[:24]}.parquet"


def _pieces(passages: Sequence[Passage]) -> Iterator[list[Passage]]:
    piece: list[Passage] = []
    words = 0
    for passage in passages:
        piece.append(passage)
        words += sum(len(sentence.spans) for sentence in passage)
        if words >= PIECE_WORDS:
            yield piece
            piece, words = [], 0
    if piece:
        yield piece
