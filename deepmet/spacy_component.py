"""`nlp.add_pipe("deepmet")`. spaCy imports this at every start, so torch is imported late."""

import shutil
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import tee
from pathlib import Path
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc, Span, Token

from deepmet.analysis import Analysis
lazy from deepmet.detector import Detector
lazy from deepmet.publishing.repo import export

Token.set_extension("is_metaphor", default=False, force=True)
Token.set_extension("metaphor_score", default=None, force=True)


@Language.factory(
    "deepmet",
    default_config={"model": None, "alpha": None, "precision": None},
    assigns=["token._.is_metaphor", "token._.metaphor_score", "doc.spans"],
)
class MetaphorComponent:
    """Scores `doc.text` as `Detector` does. Each token takes the score of its word."""

    def __init__(
        self,
        nlp: Language,
        name: str,
        model: str | None,
        alpha: float | None,
        precision: str | None,
    ) -> None:
        self.model: str | Path | None = model
        self.options: dict[str, Any] = {"alpha": alpha, "precision": precision}
        self.options["lang"] = None if nlp.lang == "xx" else nlp.lang

    @cached_property
    def detector(self) -> Detector:
        """Loaded at first use, by when `from_disk` may have named another place."""
        return Detector.from_pretrained(self.model, **self.options)

    def __call__(self, doc: Doc) -> Doc:
        return _annotate(doc, self.detector(doc.text))

    def pipe(self, docs: Iterable[Doc], batch_size: int | None = None) -> Iterator[Doc]:
        """Score many documents, in batches that the detector fills by their length."""
        docs, copies = tee(docs)
        return map(_annotate, docs, self.detector.pipe(doc.text for doc in copies), strict=True)

    def to_disk(self, path: str | Path, exclude: Iterable[str] = ()) -> None:
        """Keep the model with the pipeline, so that it gives the same scores wherever it goes."""
        source, target = self.detector.source, Path(path) / "model"
        if Path(source.place).resolve() == target.resolve():
            return
        # spaCy's own components replace an earlier save too.
        shutil.rmtree(target, ignore_errors=True)
        if source.is_adapter:
            shutil.copytree(source.place, target)
        else:
            export(source, target)

    def from_disk(self, path: str | Path, exclude: Iterable[str] = ()) -> MetaphorComponent:
        """Use the model that `to_disk` kept."""
        self.model = Path(path).resolve() / "model"
        vars(self).pop("detector", None)
        return self


def _annotate(doc: Doc, analysis: Analysis) -> Doc:
    starts = [token.idx for token in doc]
    spans = []
    for word in analysis.words:
        first, stop = bisect_right(starts, word.start) - 1, bisect_left(starts, word.end)
        for index in range(first, stop):
            token = doc[index]
            if token.is_punct and stop - first > 1:
                continue
            own = token._
            # A token that holds several words takes the highest of their scores.
            if token.idx >= word.start or (word.score or 0) >= (own.metaphor_score or 0):
                own.metaphor_score, own.is_metaphor = word.score, word.metaphor
        if word.metaphor:
            spans.append(Span(doc, first, stop, label="metaphor"))
    doc.spans["metaphors"] = spans
    return doc
