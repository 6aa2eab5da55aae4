"""Which context words move a score: each is left out in turn, and the query is scored again."""

from collections.abc import Iterator
from typing import NamedTuple

from pipeline_deepmet import MetaphorDetectionPipeline, ask
from processing_deepmet import (
    PassageProcessor,
    Sentence,
    Span,
    into_passages,
    split_sentences,
    word_spans,
)


class Influence(NamedTuple):
    """A context word. `effect` is how much higher the query scores with it than without it."""

    word: str
    start: int
    end: int
    effect: float


class Explanation(NamedTuple):
    """One occurrence of a query, with the words around it from most to least influence."""

    query: str
    start: int
    end: int
    score: float
    influences: list[Influence]


def explain(pipeline: MetaphorDetectionPipeline, text: str, query: str) -> Iterator[Explanation]:
    """Explain each occurrence of a word or phrase, from the words that the model sees with it."""
    sentences = list(split_sentences(text, pipeline.config.language))
    asked, words = ask(text, query, sentences), word_spans(sentences)
    windows = _windows(pipeline, text, sentences)
    for span in word_spans(asked):
        touched = [window for window in windows if window[0] < span[1] and span[0] < window[1]]
        start, end = touched[0][0], touched[-1][1]
        others = [w for w in words if start <= w[0] < end and (w[1] <= span[0] or span[1] <= w[0])]
        seen = [s for s in asked if s.start < end and start < s.start + len(s.text)]
        passages = [
            [_without(s, (start, end), span, word) for s in seen] for word in [(0, 0), *others]
        ]
        whole, *scores = pipeline.score(passages).metaphor.tolist()
        influences = [
            Influence(text[slice(*word)], *word, round(whole - score, 6))
            for word, score in zip(others, scores, strict=True)
        ]
        influences.sort(key=lambda influence: -abs(influence.effect))
        yield Explanation(text[slice(*span)], *span, whole, influences)


def _windows(
    pipeline: MetaphorDetectionPipeline, text: str, sentences: list[Sentence]
) -> list[Span]:
    """The stretches of the text that the model reads at once."""
    if not isinstance(pipeline.reader, PassageProcessor):
        return [(sentence.start, sentence.start + len(sentence.text)) for sentence in sentences]
    # A window starts where its first word does or, with its punctuation, where that sentence does.
    starts = [
        sentence.start + (start if index else 0)
        for sentence in sentences
        for index, (start, _) in enumerate(sentence.spans)
    ]
    rows = pipeline.reader.rows(into_passages(text, sentences))
    firsts = [starts[min(q.number for part in window for q in part.queries)] for (window,) in rows]
    return list(zip(firsts, [*firsts[1:], len(text)], strict=True))


def _without(sentence: Sentence, window: Span, query: Span, word: Span) -> Sentence:
    """The part of a sentence inside a window, with one word blanked, and any query in it."""
    at = sentence.start
    letters = [" " if word[0] <= at + i < word[1] else c for i, c in enumerate(sentence.text)]
    text = "".join(letters[max(0, window[0] - at) : window[1] - at]).rstrip()
    at = max(at, window[0])
    return Sentence(
        text, [(query[0] - at, query[1] - at)] if 0 <= query[0] - at < len(text) else []
    )
