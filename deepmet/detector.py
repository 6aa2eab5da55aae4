"""The Python interface for tagging text."""

import os
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import tee
from pathlib import Path
from typing import Any

import torch

import deepmet
from configuration_deepmet import check_alpha
from deepmet.analysis import Analysis, Document, Provenance, Word
from deepmet.backends import open_backend
from deepmet.explanations import Explanation, explain
from deepmet.models.loading import ModelSource
from pipeline_deepmet import Request
from processing_deepmet import Sentence, is_word


class Detector:
    """Marks the words of a text that are used metaphorically. Threads may share one.

    >>> detector = Detector.from_pretrained()
    >>> [word.text for word in detector("Inflation devoured their savings.").metaphors]
    ['devoured']
    """

    def __init__(
        self,
        source: ModelSource,
        alpha: float | None = None,
        precision: str | None = None,
        device: str | None = None,
    ) -> None:
        self.source, self._options = source, (precision, device)
        self.alpha = check_alpha(source.config.alpha if alpha is None else alpha)
        self.pipeline, self.backend = open_backend(source, precision, device)
        self.pipeline.config.alpha = self.alpha
        self.version = source.version

    @classmethod
    def from_pretrained(
        cls,
        model: str | Path | None = None,
        *,
        lang: str | None = None,
        alpha: float | None = None,
        precision: str | None = None,
        device: str | None = None,
    ) -> Detector:
        """Load a model.

        Args:
            model: A folder or a Hub id. By default, the bundled model for `lang`.
            lang: The language of the texts. By default, English or the given model's.
            alpha: The lowest score that counts as metaphor. By default, the model's own.
            precision: `"fp32"`, `"bf16"` or `"int8"`. By default, the quickest that is at hand.
            device: A torch device. By default, a GPU if there is one.
        """
        return cls(ModelSource.find(model, lang), alpha, precision, device)

    def __call__(self, text: str | Document, *, alpha: float | None = None) -> Analysis:
        """Score every word of one text, of any length."""
        if not isinstance(text, str | Document):
            raise TypeError(
                f"a detector takes one string, not {type(text).__name__}: give a list of texts to "
                "detector.pipe, or lists of words to deepmet.study.from_sentences"
            )
        (analysis,) = self.pipe([text], alpha=alpha)
        return analysis

    def pipe(
        self, texts: Iterable[str | Document], *, alpha: float | None = None
    ) -> Iterator[Analysis]:
        """Score many texts, lazily and in order. This is much quicker than a call for each."""
        if isinstance(texts, str):
            raise TypeError("pipe takes many texts: for one, call detector(text)")
        model = self.provenance(alpha)
        documents, copies = tee(
            text if isinstance(text, Document) else Document(text, number)
            for number, text in enumerate(texts)
        )
        answers = self.pipeline.tag(map(request_for, copies), model.alpha)
        return (
            Analysis.of(next(documents), [Word(*verdict) for verdict in verdicts], model)
            for _, verdicts in answers
        )

    def explain(self, text: str, query: str) -> list[Explanation]:
        """For each occurrence of a word or phrase, the context words that most move its score."""
        return list(explain(self.pipeline, text, query))

    def provenance(self, alpha: float | None = None) -> Provenance:
        """What an analysis by this detector records of it."""
        alpha = self.alpha if alpha is None else check_alpha(alpha)
        name, language = self.source.name, self.source.config.language
        return Provenance(name, self.version, language, alpha, self.backend, deepmet.__version__)

    def __reduce__(self) -> tuple[Any, ...]:
        # A worker of `datasets.map` is told where the model is, and loads it for itself.
        where = self.source.name, self.source.place, self.version
        return _reopen, (*where, self.alpha, self._options, os.getpid())


@cache
def _reopen(
    name: str, place: str, version: str, alpha: float, options: Any, parent: int
) -> Detector:
    if os.getpid() != parent:
        # The workers share the cores, and torch's threads do not survive a fork.
        torch.set_num_threads(1)
    return Detector(ModelSource(name, place), alpha, *options)


def request_for(document: Document) -> Request:
    """Ask about every word, or about the document's own tokens if it has them."""
    if document.tokens is None:
        return Request(document.text)
    sentences = []
    for tokens in filter(None, document.tokens):
        at, text = tokens[0][1], document.text
        if spans := [(a - at, b - at) for _, a, b in tokens if is_word(text[a:b])]:
            sentences.append(Sentence(text[at : tokens[-1][2]], spans, at))
    return Request(document.text, sentences=sentences)
