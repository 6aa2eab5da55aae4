"""A teacher's scores for a table of words, cached piece by piece so that a run resumes."""

import hashlib
import json
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import pandas as pd
from accelerate import PartialState
from tqdm.auto import tqdm

from deepmet.backends import open_backend
from deepmet.files import staged
from deepmet.models.loading import ModelSource
from processing_deepmet import Passage

PIECE_WORDS = 20_000


class Teacher:
    """A model or an ensemble that labels text for a student."""

    def __init__(self, name: str, cache: Path, args: Any) -> None:
        self.source = ModelSource.find(name)
        self.cache, self.args = cache, args

    def label(self, passages: Sequence[Passage]) -> pd.DataFrame:
        """The `score`, `pos` and `fgpos` of each query. The processes share out the work."""
        pieces = [(self._file(piece), piece) for piece in _pieces(passages)]
        state = PartialState()
        own = pieces[state.process_index :: state.num_processes]
        if missing := [(file, piece) for file, piece in own if not file.exists()]:
            precision = "bf16" if self.args.bf16 else "fp32"
            pipeline, _ = open_backend(self.source, precision, self.args.device)
            for file, piece in tqdm(missing, "Labelling", disable=self.args.disable_tqdm):
                scores = pipeline.score(piece)
                table = {"score": scores.metaphor, "pos": scores.pos, "fgpos": scores.fgpos}
                with staged(file) as draft:
                    pd.DataFrame(table).fillna("").to_parquet(draft)
        state.wait_for_everyone()
        return pd.concat([pd.read_parquet(file) for file, _ in pieces], ignore_index=True)

    def _file(self, piece: Sequence[Passage]) -> Path:
        """Named by the weights and the words, so that a stale score can never be read."""
        words = [[(sentence.text, sentence.spans) for sentence in passage] for passage in piece]
        key = hashlib.sha256(json.dumps([self.source.version, words]).encode()).hexdigest()
        return self.cache / f"{key[:24]}.parquet"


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
