"""The Python interface for tagging text."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from configuration_deepmet import check_alpha
from deepmet.analysis import Analysis, Word
from deepmet.models.loading import LoadedModel
from pipeline_deepmet import MetaphorDetectionPipeline, Request


class Detector:
    """Marks the words of a text that are used metaphorically.

    >>> detector = Detector.from_pretrained()
    >>> [word.text for word in detector("Inflation devoured their savings.").metaphors]
    ['devoured']
    """

    def __init__(self, pipeline: MetaphorDetectionPipeline, alpha: float | None = None) -> None:
        self.pipeline = pipeline
        self.alpha = check_alpha(pipeline.config.alpha if alpha is None else alpha)

    @classmethod
    def from_pretrained(
        cls,
        model: str | Path | None = None,
        *,
        lang: str | None = None,
        alpha: float | None = None,
        precision: str = "fp32",
        device: str | None = None,
    ) -> "Detector":
        """Load a model.

        Args:
            model: A folder or a Hub id. By default, the bundled model for `lang`.
            lang: The language of the texts. By default, English or the given model's.
            alpha: The lowest score that counts as metaphor. By default, the model's own.
            precision: `"fp32"` or `"bf16"`.
            device: A torch device. By default, a GPU if there is one.
        """
        if alpha is not None:
            check_alpha(alpha)
        return cls(LoadedModel.choose(model, lang).pipeline(precision, device), alpha)

    def __call__(self, text: str, *, alpha: float | None = None) -> Analysis:
        """Score every word of one text, of any length."""
        if not isinstance(text, str):
            raise TypeError(
                f"a detector takes one string, not {type(text).__name__}: "
                "join a list of words with spaces, or give a list of texts to detector.pipe"
            )
        (analysis,) = self.pipe([text], alpha=alpha)
        return analysis

    def pipe(self, texts: Iterable[str], *, alpha: float | None = None) -> Iterator[Analysis]:
        """Score many texts, lazily and in order. This is much quicker than a call for each."""
        if isinstance(texts, str):
            raise TypeError("pipe takes many texts: for one, call detector(text)")
        alpha = self.alpha if alpha is None else check_alpha(alpha)
        return (
            Analysis(request.text, [Word(*verdict) for verdict in verdicts])
            for request, verdicts in self.pipeline.tag(map(Request, texts), alpha)
        )
