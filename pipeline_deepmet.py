"""The `metaphor-detection` pipeline: text in, verdicts out."""

import logging
from bisect import bisect_right
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from itertools import islice
from typing import Any, NamedTuple, TypeVar

import numpy as np
import torch
from numpy.typing import NDArray
from transformers import Pipeline

try:
    from .configuration_deepmet import LABELS, UNIVERSAL_POS, check_alpha
    from .processing_deepmet import (
        DeepMetProcessor,
        Passage,
        Sentence,
        find_query,
        into_passages,
        padded_length,
        scripts_of,
        split_sentences,
        word_spans,
    )
except ImportError:
    from configuration_deepmet import LABELS, UNIVERSAL_POS, check_alpha
    from processing_deepmet import (
        DeepMetProcessor,
        Passage,
        Sentence,
        find_query,
        into_passages,
        padded_length,
        scripts_of,
        split_sentences,
        word_spans,
    )

logger = logging.getLogger("deepmet")

# Texts are gathered up to these sizes, so that batches are full and a stream stays lazy.
GROUP_CHARACTERS, GROUP_TEXTS = 60_000, 2_048
TASK = "metaphor-detection"
HasText = TypeVar("HasText")


class Scores(NamedTuple):
    """For each query in order, its probability of being a metaphor, its POS and its FGPOS."""

    metaphor: NDArray[np.float64]
    pos: list[str | None]
    fgpos: list[str | None]


class Verdict(NamedTuple):
    """The answer to one query, with offsets into its text."""

    text: str
    start: int
    end: int
    sentence: int
    pos: str | None
    score: float | None
    metaphor: bool


@dataclass
class Request:
    """A text, and what to ask of it: about a query, about the words of given sentences, or all."""

    text: str
    query: str | None = None
    sentences: list[Sentence] | None = None


def is_metaphor(score: Any, alpha: Any) -> Any:
    """The paper's formula 10, for a score or an array of them."""
    return score >= alpha


class MetaphorDetectionPipeline(Pipeline):
    """Marks the words whose probability, averaged over any folds, is at least α.

    It takes a text, a `{"text", "query"}` question, a list of those, or any other iterable of
    them, such as a `datasets` stream, which it answers lazily. Each text gives a list of
    `{"entity_group", "word", "start", "end", "score"}`, where `score` is always the probability
    of metaphor.

    Options, at creation or for one call:
        alpha: The preference α. By default, the model's own.
        query: A word or phrase to ask about. Every occurrence is answered, literal ones too.
        ignore_labels: Verdicts to leave out: `["literal"]` by default, `[]` for every word.

    `batch_size`, at creation, is the number of full rows in a batch.
    """

    _load_tokenizer: Any = True
    _load_processor: Any = False
    _load_image_processor: Any = False
    _load_video_processor: Any = False
    _load_feature_extractor: Any = False

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.config: Any = self.model.config
        self.reader = DeepMetProcessor.for_reading(self.config, self.tokenizer)
        rows = self._batch_size or (4 if self.device.type == "cpu" else 128)
        self.batch_tokens = rows * self.config.max_tokens
        self.model.eval()

    def __call__(self, inputs: Any, *args: Any, batch_size: Any = None, **options: Any) -> Any:
        if args:
            raise TypeError("pass one input, and name the rest: pipe(text, query=..., alpha=...)")
        options = self._postprocess_params | self._sanitize_parameters(**options)[2]
        single = isinstance(inputs, str | Mapping)
        answers = self._entities([inputs] if single else inputs, **options)
        if single:
            return next(answers)
        return list(answers) if isinstance(inputs, list | tuple) else answers

    def tag(
        self, requests: Iterable[Request], alpha: float | None = None
    ) -> Iterator[tuple[Request, list[Verdict]]]:
        """Answer requests lazily and in order. No request influences another."""
        unscored = 0
        for group, verdicts in self.overlapped(lambda g: self.answer(g, alpha), groups(requests)):
            unscored += sum(verdict.score is None for answer in verdicts for verdict in answer)
            yield from zip(group, verdicts, strict=True)
        self.report_unscored(unscored)

    def answer(self, group: list[Request], alpha: float | None = None) -> list[list[Verdict]]:
        """Answer requests together."""
        return self.postprocess(self._forward(self.preprocess(group)), alpha=alpha)

    def overlapped(self, work: Callable[[Any], Any], items: Iterable[Any]) -> Iterator[Any]:
        """Each item with its result, in order. A back end with several streams keeps all busy."""
        streams = getattr(self.model, "streams", 1)
        if streams == 1:
            yield from ((item, work(item)) for item in items)
            return
        with ThreadPoolExecutor(streams) as pool:
            started = ((item, pool.submit(work, item)) for item in items)
            waiting = deque(islice(started, streams))
            while waiting:
                waiting.extend(islice(started, 1))
                item, result = waiting.popleft()
                yield item, result.result()

    def report_unscored(self, unscored: int) -> None:
        """Say once how many words were in a script that the model does not know."""
        if unscored:
            logger.warning(
                "%d words have no score: this model was trained on %s script only. "
                "Choose the model for their language with --lang, or lang= in Python.",
                unscored,
                " and ".join(map(str.title, self.config.scripts)),
            )

    def score(self, passages: Sequence[Passage]) -> Scores:
        """Run the model on the queries of some passages."""
        sentences = [sentence for passage in passages for sentence in passage]
        count = sum(len(sentence.spans) for sentence in sentences)
        metaphor = np.full(count, np.nan)
        tags = {"pos_logits": np.full(count, -1), "fgpos_logits": np.full(count, -1)}
        batches = self._batches(self.reader.rows(passages))
        for _, (numbers, output) in self.overlapped(self._run, batches):
            real = numbers >= 0
            answered = numbers[real].numpy()
            metaphor[answered] = output["logits"].cpu()[real].softmax(-1)[:, 1].numpy()
            for key in tags.keys() & output.keys():
                tags[key][answered] = output[key].argmax(-1).cpu()[real].numpy()
        if np.isnan(metaphor).any():
            raise ValueError("the model gave scores that are not numbers: its weights are damaged")
        metaphor = metaphor.round(6)
        if self.config.reading == "query":
            given = [pair for sentence in sentences for pair in sentence.tags]
            return Scores(metaphor, [pos for pos, _ in given], [fgpos for _, fgpos in given])
        # A model without a head leaves -1, which picks the None.
        pos, fgpos = (*UNIVERSAL_POS, None), (*self.config.fgpos_labels, None)
        return Scores(
            metaphor,
            [pos[index] for index in tags["pos_logits"].tolist()],
            [fgpos[index] for index in tags["fgpos_logits"].tolist()],
        )

    def _sanitize_parameters(self, **options: Any) -> tuple[dict[str, Any], ...]:
        given = {key: options.get(key) for key in ("alpha", "query", "ignore_labels")}
        loading = {"trust_remote_code", "local_files_only", "num_workers"}
        if unknown := options.keys() - given.keys() - loading:
            raise TypeError(f"the pipeline has no option {min(unknown)}")
        if given["alpha"] is not None:
            check_alpha(given["alpha"])
        return {}, {}, {key: value for key, value in given.items() if value is not None}

    def preprocess(self, input_: Any, **_: Any) -> Any:
        """Split each request's text into passages, with its queries marked."""
        texts = []
        for request in input_:
            sentences = request.sentences
            if sentences is None:
                sentences = list(split_sentences(request.text, self.config.language))
            if request.query is not None:
                sentences = ask(request.text, request.query, sentences)
            texts.append(into_passages(request.text, sentences))
        return texts

    def _forward(self, input_tensors: Any, **_: Any) -> Any:
        texts = input_tensors
        # The later passages of a long text are encoded one at a time.
        rounds: list[list[Passage]] = [[]]
        for passages in texts:
            rounds[-1] += passages[:1]
            rounds += [[passage] for passage in passages[1:]]
        scored = map(self.score, rounds)
        answers = [pair for s in scored for pair in zip(s.metaphor.tolist(), s.pos, strict=True)]
        return [[sentence for passage in text for sentence in passage] for text in texts], answers

    def postprocess(self, model_outputs: Any, **options: Any) -> list[list[Verdict]]:
        """Apply α, and give each text its verdicts."""
        texts, answers = model_outputs[0], iter(model_outputs[1])
        alpha = self.config.alpha if options.get("alpha") is None else options["alpha"]
        known = frozenset(self.config.scripts)
        results: list[list[Verdict]] = []
        for sentences in texts:
            results.append([])
            for number, sentence in enumerate(sentences):
                own = islice(answers, len(sentence.spans))
                for (start, end), (score, pos) in zip(sentence.spans, own, strict=True):
                    word = sentence.text[start:end]
                    if (scripts := scripts_of(word)) and known.isdisjoint(scripts):
                        score, pos = None, pos and "X"
                    verdict = score is not None and is_metaphor(score, alpha)
                    at = sentence.start
                    results[-1].append(
                        Verdict(word, at + start, at + end, number, pos, score, verdict)
                    )
        return results

    def _entities(
        self, inputs: Any, alpha: Any = None, query: Any = None, ignore_labels: Any = None
    ) -> Iterator[list[dict[str, Any]]]:
        for request, verdicts in self.tag((_request(item, query) for item in inputs), alpha):
            usual = ["literal"] if request.query is None else []
            hidden = usual if ignore_labels is None else ignore_labels
            yield [
                {
                    "entity_group": label,
                    "word": v.text,
                    "start": v.start,
                    "end": v.end,
                    "score": v.score,
                }
                for v in verdicts
                if (label := LABELS[v.metaphor]) not in hidden
            ]

    def _run(self, rows: list[Any]) -> tuple[torch.Tensor, Any]:
        batch = self.reader.collate(rows)
        numbers = batch.pop("query_numbers")
        with torch.inference_mode():
            return numbers, self.model(**{key: x.to(self.device) for key, x in batch.items()})

    def _batches(self, rows: list[Any]) -> Iterator[list[Any]]:
        """Rows of one padded length together. In int8, other padding would move a row's scores."""
        by_length: dict[int, list[Any]] = {}
        for row in rows:
            by_length.setdefault(padded_length(self.reader.length(row)), []).append(row)
        for length, alike in by_length.items():
            full = max(1, self.batch_tokens // length)
            while alike:
                # The rest goes in powers of two, as back ends keep kernels for each shape.
                size = full if len(alike) >= full else 1 << (len(alike).bit_length() - 1)
                yield alike[:size]
                del alike[:size]


def _request(item: Any, query: str | None) -> Request:
    if isinstance(item, Mapping):
        if "text" not in item:
            raise ValueError(f'a row needs the key "text", and this one has {sorted(item)}')
        item, query = item["text"], query if item.get("query") is None else item["query"]
    if not isinstance(query, str | None):
        raise TypeError(f"a query must be a string, not {type(query).__name__}")
    return Request(item, query)


def groups(requests: Iterable[HasText]) -> Iterator[list[HasText]]:
    """Gather anything that has a `text` into groups that fill a few dozen batches."""
    group: list[Any] = []
    # With a small first group, one group's text is prepared while the model reads another's.
    room = GROUP_CHARACTERS // 6
    request: Any
    for number, request in enumerate(requests):
        if not isinstance(request.text, str):
            raise TypeError(f"text {number} must be a string, not {type(request.text).__name__}")
        group.append(request)
        room -= len(request.text)
        if room <= 0 or len(group) == GROUP_TEXTS:
            yield group
            group, room = [], GROUP_CHARACTERS
    if group:
        yield group


def ask(text: str, query: str, sentences: list[Sentence]) -> list[Sentence]:
    """The same sentences, with the query's occurrences as their only queries."""
    found = find_query(text, query, word_spans(sentences))
    if not found:
        raise ValueError(f"the query {query!r} does not occur as whole words in the text")
    asked: list[Sentence] = []
    reach = 0
    starts = [start for start, _ in found]
    for sentence in sentences:
        stop = sentence.start + len(sentence.text)
        # A query that runs over the end of a sentence joins it to the next.
        if sentence.start >= reach:
            asked.append(Sentence("", [], sentence.start))
        current = asked[-1]
        current.text = text[current.start : stop]
        own = found[bisect_right(starts, sentence.start - 1) : bisect_right(starts, stop - 1)]
        current.spans += [(start - current.start, end - current.start) for start, end in own]
        reach = max([reach, *(end for _, end in own)])
    return asked
