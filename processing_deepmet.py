"""Text to words, and words to tensors: the one path that training and tagging share."""

import copy
import re
import unicodedata
from abc import ABC, abstractmethod
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache, lru_cache
from itertools import accumulate, groupby, islice, pairwise
from typing import Any, NamedTuple

import numpy as np
import spacy
import torch
from spacy.lang.char_classes import HYPHENS
from tokenizers import Regex, normalizers

try:
    from .configuration_deepmet import DeepMetConfig
except ImportError:
    from configuration_deepmet import DeepMetConfig

Span = tuple[int, int]

SINGLE_QUOTES = "‘’‚‛ʼ`´"
DOUBLE_QUOTES = "“”„‟«»"
ZERO_WIDTH = "\u200b\u2060\ufeff"
STRAIGHT_QUOTES = str.maketrans(
    SINGLE_QUOTES + DOUBLE_QUOTES, "'" * len(SINGLE_QUOTES) + '"' * len(DOUBLE_QUOTES)
)
LINE_BREAK = r"(?:\r\n|\r(?!\n)|[\n\x85\u2028])"
BLANK_LINE = re.compile(rf"{LINE_BREAK}[^\S\r\n]*{LINE_BREAK}|\u2029")
SPACE = re.compile(rf"[\s{ZERO_WIDTH}]")
INSIDE_WORD = re.compile(r"(?<=[^\W\d_])[\u0300-\u036f\xad]+")
SURROGATE = re.compile(r"[\ud800-\udfff]")
PUNCTUATION_RUN = re.compile(r"([^\w ]|_)(?:[^\w ]|_){15,}")
ALPHANUMERIC = re.compile(r"[^\W_]")
# A comma between digits is part of a number.
CLAUSE_END = re.compile(r",(?!\d)|(?<!\d),")
PASSAGE_CHARACTERS = 60_000
# spaCy keeps every word form that it has seen, so past this many it starts afresh.
MOST_WORD_FORMS = 100_000
# Where to end a passage, best first: at a blank line, after a sentence, after a space.
CUTS = (BLANK_LINE, re.compile(r"[^\W\d_]{5}[.!?][\"'”’)]*\s+"), SPACE)
# Latin letters that pass for Russian ones, stressed vowels among them, and Russian's own variants.
LOOK_ALIKES = "AaBCcEeHKkMOoPpTXxYyÁáÀàÉéÈèËëÓóÒòÝý", "АаВСсЕеНКкМОоРрТХхУуАаАаЕеЕеЕеОоОоУу"
AS_RUSSIAN, AS_PLAIN = str.maketrans(*LOOK_ALIKES), str.maketrans("ЁёЀѐЍѝ", "ЕеЕеИи")
CYRILLIC = re.compile(r"[\u0400-\u04ff]")
TRUE_LATIN = re.compile(rf"(?![{LOOK_ALIKES[0]}])[A-Za-z]")
LATIN_IN_WORD = re.compile(rf"\b[\w\u0300-\u036f]*?[{LOOK_ALIKES[0]}][\w\u0300-\u036f]*")
STRESS = "(?<=[А-я])[\u0300\u0301\u0308]+"
SPELLED_WORD = re.compile(rf"\b[^\W\d_][-\w'{SINGLE_QUOTES}\u0300-\u036f\xad]*")
# What a headline in Title Case leaves in lower case.
MINOR_WORDS = frozenset(
    """a an the and but or nor as if than at by for from in into of off on onto out over per to up
    upon via with v vs""".split()
)
# Fewer capitals in a row are an abbreviation, such as US or IT.
FEWEST_CAPITALS = 4


@dataclass
class Sentence:
    """A sentence and its queries.

    Args:
        text: The sentence as it was typed.
        spans: Start and end of each query in `text`.
        start: Where `text` starts in its document.
        tags: POS and FGPOS of each query, for the query reading.
    """

    text: str
    spans: list[Span]
    start: int = 0
    tags: list[tuple[str, str]] = field(default_factory=list)


# Neighbouring sentences of one document. Context never crosses from one passage to another.
Passage = Sequence[Sentence]


def is_word(token: str) -> bool:
    """A word holds a letter or a digit. Anything else is punctuation, and no query."""
    return ALPHANUMERIC.search(token) is not None


def respell_russian(text: str) -> str:
    """The text at the same length, with е for ё, and Russian letters for their Latin twins."""
    if not CYRILLIC.search(text) and TRUE_LATIN.search(text):
        return text
    text = LATIN_IN_WORD.sub(
        lambda word: word[0] if TRUE_LATIN.search(word[0]) else word[0].translate(AS_RUSSIAN), text
    )
    return text.translate(AS_PLAIN)


def plain_russian(text: str) -> str:
    """One spelling for Russian however it was typed, without stress marks. Other text stays."""
    if not CYRILLIC.search(text):
        return text
    return unicodedata.normalize("NFC", re.sub(f"{STRESS}|\xad", "", respell_russian(text)))


def usual_case(text: str) -> str:
    """A sentence at the same length, without the capitals of a headline or of shouting.

    The encoder takes a capital for a name, and a name is hardly ever a metaphor.
    """
    major = [word for word in SPELLED_WORD.findall(text) if word not in MINOR_WORDS]
    headline = len(major) > 1 and not any(map(str.islower, major))
    if not headline and sum(map(len, filter(str.isupper, major))) < FEWEST_CAPITALS:
        return text
    words = list(SPELLED_WORD.finditer(text))
    second = words[0].start() + 1
    # İ is the one letter that would grow longer.
    lower = text[:second] + re.sub(r"\bi\b", "I", text.replace("İ", "I").lower())[second:]
    if headline:
        return lower
    parts, at = [], 0
    for in_capitals, group in groupby(words, lambda word: word[0].isupper()):
        run = list(group)
        if in_capitals and sum(len(word[0]) for word in run) >= FEWEST_CAPITALS:
            parts += [text[at : run[0].start()], lower[run[0].start() : run[-1].end()]]
            at = run[-1].end()
    return "".join([*parts, text[at:]])


@lru_cache(maxsize=1 << 16)
def scripts_of(word: str) -> frozenset[str]:
    """The Unicode scripts of a word's letters, such as LATIN or CYRILLIC."""
    letters = filter(str.isalpha, unicodedata.normalize("NFKC", plain_russian(word)))
    return frozenset(unicodedata.name(letter, "UNKNOWN").split()[0] for letter in letters)


def clause_of(text: str, span: Span) -> Span:
    """The comma-cut clause around a query, without its commas and outer spaces."""
    commas = [match.start() for match in CLAUSE_END.finditer(text)]
    start = max((comma + 1 for comma in commas if comma < span[0]), default=0)
    end = min((comma for comma in commas if comma >= span[1]), default=len(text))
    clause = text[start:end]
    return start + len(clause) - len(clause.lstrip()), start + len(clause.rstrip())


def first_numbers(sentences: Iterable[Sentence]) -> list[int]:
    """The number of each sentence's first query, among all of theirs."""
    return list(accumulate((len(sentence.spans) for sentence in sentences), initial=0))[:-1]


def word_spans(sentences: Iterable[Sentence]) -> list[Span]:
    """The queries of some sentences, as offsets into their document."""
    return [(s.start + start, s.start + end) for s in sentences for start, end in s.spans]


def find_query(text: str, query: str, words: Sequence[Span]) -> list[Span]:
    """Every place where a query stands, from a word's start to a word's end.

    Case, the shape of quotes and the amount of space do not matter.
    """
    wanted = _spelling(query)
    core = re.search(r"[^\W_](.*[^\W_])?", wanted)
    if core is None:
        return []
    found = []
    for first, (start, _) in enumerate(words):
        for last in range(first, len(words)):
            end = words[last][1]
            spelled = _spelling(text[start:end])
            if spelled in (wanted, core[0]):
                found.append((start, end))
                break
            if not (wanted.startswith(spelled) or core[0].startswith(spelled)):
                break
    return found


def _spelling(text: str) -> str:
    text = unicodedata.normalize("NFKC", plain_russian(_typed(text)).replace("\xad", ""))
    return " ".join(text.casefold().split())


def _typed(text: str) -> str:
    """The text at the same length, with plain spaces and straight quotes."""
    return SPACE.sub(" ", SURROGATE.sub("\ufffd", text)).translate(STRAIGHT_QUOTES)


@cache
def _splitter(language: str) -> Any:
    nlp: Any = spacy.blank(language)
    # VUA keeps hyphenated words whole, so only the longer dashes split words.
    infixes = [rule.replace(HYPHENS, "--+|[–—]+") for rule in nlp.Defaults.infixes or ()]
    nlp.tokenizer.infix_finditer = spacy.util.compile_infix_regex(infixes).finditer
    if language == "ru":
        # spaCy takes these words for abbreviations, where they end a sentence.
        words = "им. кот. ком. зим. ус.".split()
        nlp.tokenizer.rules = {
            k: v for k, v in nlp.tokenizer.rules.items() if k.lower() not in words
        }
    return nlp.tokenizer, nlp.create_pipe("sentencizer")


def _plain(text: str, language: str) -> str:
    """A stand-in of the same length, in which spaCy's rules find the same words however typed."""
    text = respell_russian(text) if language == "ru" else text
    text = INSIDE_WORD.sub(lambda marks: "a" * len(marks[0]), _typed(text))
    # spaCy strips a chunk's punctuation a mark at a time, in time quadratic in their number.
    return PUNCTUATION_RUN.sub(lambda run: run[1] + " " * (len(run[0]) - 1), text)


def passage_starts(text: str) -> list[int]:
    """Where a long text is cut into passages, each read apart from the rest, to bound memory."""
    starts = [0]
    while len(text) - starts[-1] > PASSAGE_CHARACTERS:
        limit = starts[-1] + PASSAGE_CHARACTERS
        places = (kind.search(text, limit - PASSAGE_CHARACTERS // 4, limit) for kind in CUTS)
        starts.append(next((place.end() for place in places if place), limit))
    return starts


def into_passages(text: str, sentences: Sequence[Sentence]) -> list[Passage]:
    """A text's sentences, by the passage that each starts in."""
    starts = passage_starts(text)
    return [list(own) for _, own in groupby(sentences, lambda s: bisect_right(starts, s.start))]


def split_sentences(text: str, language: str = "en") -> Iterator[Sentence]:
    """Yield the sentences that hold a word, with each word as a query."""
    tokenizer, sentencizer = _splitter(language)
    if len(tokenizer.vocab) > MOST_WORD_FORMS:
        _splitter.cache_clear()
    edges = sorted(
        {*passage_starts(text), *(m.end() for m in BLANK_LINE.finditer(text)), len(text)}
    )
    for offset, limit in pairwise(edges):
        plain = _plain(text[offset:limit], language)
        groups: list[list[Span]] = []
        starts = [len(plain) - len(plain.lstrip())]
        for sentence in sentencizer(tokenizer(plain)).sents:
            words = [(t.idx, t.idx + len(t)) for t in sentence if is_word(t.text)]
            if not words:
                continue
            if groups:
                # spaCy leaves an opening quote with the sentence before: cut at the last space.
                space = plain.rfind(" ", groups[-1][-1][1], words[0][0])
                if space < 0:
                    groups[-1] += words
                    continue
                starts.append(space + 1)
            groups.append(words)
        for words, (start, end) in zip(groups, pairwise([*starts, len(plain)]), strict=False):
            end = start + len(plain[start:end].rstrip())
            spans = [(first - start, last - start) for first, last in words]
            yield Sentence(text[offset + start : offset + end], spans, offset + start)


@cache
def _tagger(spacy_model: str) -> Any:
    try:
        return spacy.load(spacy_model, exclude=["ner", "lemmatizer"])
    except OSError as error:
        raise OSError(
            f"the spaCy model {spacy_model} is not installed: "
            f"run `python -m spacy download {spacy_model}`"
        ) from error


def add_tags(sentences: Sequence[Sentence], spacy_model: str) -> None:
    """Give each query the POS and FGPOS that spaCy gives its head word."""
    texts = (_typed(sentence.text) for sentence in sentences)
    for sentence, doc in zip(sentences, _tagger(spacy_model).pipe(texts), strict=True):
        heads = [doc.char_span(*span, alignment_mode="expand").root for span in sentence.spans]
        sentence.tags = [(head.pos_ or "X", head.tag_ or "XX") for head in heads]


class Query(NamedTuple):
    """A query's number among all that are encoded together, and its tokens."""

    number: int
    first: int
    stop: int


@dataclass
class Stretch:
    """A sentence as tokens, or one part of a sentence that is too long for a window."""

    ids: list[int]
    clauses: list[int]
    queries: list[Query]


Window = list[Stretch]


def window_length(window: Window) -> int:
    """Tokens in a window, with its two special tokens."""
    return 2 + sum(len(stretch.ids) for stretch in window)


def padded_length(length: int) -> int:
    """A little longer, so that rows come in few shapes and the back ends' kernels stay warm."""
    step = 2 if length <= 24 else 4 if length <= 64 else 8
    return -(-length // step) * step


def _pad(rows: Sequence[Sequence[Any]], filler: Any) -> torch.Tensor:
    width = padded_length(max(map(len, rows)))
    padded = [[*row, *[filler] * (width - len(row))] for row in rows]
    return torch.from_numpy(np.array(padded, dtype=np.int64))


class DeepMetProcessor(ABC):
    """Turns passages into rows, and rows into the batches that one reading takes.

    Queries are numbered in the order given. A batch's `query_numbers`, of shape
    `(rows, queries)` with -1 on padding, says which query each of the model's outputs answers.
    """

    def __init__(self, config: DeepMetConfig, tokenizer: Any) -> None:
        # transformers makes an empty tokenizer where the tokenizer's file is missing.
        size = config.encoder_config.vocab_size
        if not size / 2 <= len(tokenizer) <= size:
            raise ValueError(f"the tokenizer has {len(tokenizer)} tokens, and the model {size}")
        self.config = config
        self.cls, self.sep = tokenizer.cls_token_id, tokenizer.sep_token_id
        self.pad = tokenizer.pad_token_id
        # A private copy: nobody else can turn truncation on, or change it from another thread.
        backend = self.backend = copy.deepcopy(tokenizer.backend_tokenizer)
        backend.no_truncation()
        backend.no_padding()
        backend.post_processor = None
        backend.encode_special_tokens = True  # "<mask>" in a user's text is text.
        steps = [
            normalizers.Replace(Regex(f"[{SINGLE_QUOTES}]"), "'"),
            normalizers.Replace(Regex(f"[{DOUBLE_QUOTES}]"), '"'),
            normalizers.Replace("\xad", ""),
            normalizers.Replace(Regex(STRESS), ""),
            normalizers.NFKC(),
            normalizers.Replace(Regex(rf"[\s{ZERO_WIDTH}]+"), " "),
        ]
        own = [] if backend.normalizer is None else [backend.normalizer]
        backend.normalizer = normalizers.Sequence(steps + own)

    @staticmethod
    def for_reading(config: DeepMetConfig, tokenizer: Any) -> "DeepMetProcessor":
        """The processor for a config's reading."""
        kind = PassageProcessor if config.reading == "passage" else QueryProcessor
        return kind(config, tokenizer)

    @abstractmethod
    def rows(self, passages: Sequence[Passage]) -> list[Any]:
        """Encode passages as rows that hold each query exactly once."""

    @abstractmethod
    def length(self, row: Any) -> int:
        """Tokens in a row."""

    @abstractmethod
    def collate(self, rows: Sequence[Any]) -> dict[str, torch.Tensor]:
        """Pad rows into the model's arguments, with `query_numbers`."""

    def _encode(self, texts: Iterable[str]) -> list[Any]:
        # The leading space makes a word the same tokens wherever it stands.
        spaced = [" " + SURROGATE.sub("\ufffd", text) for text in texts]
        return list(self.backend.encode_batch(spaced, add_special_tokens=False))

    def _tokenize(
        self, sentences: Sequence[Sentence], numbers: Sequence[int]
    ) -> Iterator[tuple[Stretch, list[int]]]:
        """Yield each whole sentence as tokens, with where each of them starts in its text."""
        respell = respell_russian if self.config.language == "ru" else str
        encodings = self._encode(usual_case(respell(sentence.text)) for sentence in sentences)
        for sentence, encoding, number in zip(sentences, encodings, numbers, strict=True):
            text = sentence.text
            offsets = encoding.offsets or [(1, 1)]
            starts = [start - 1 for start, _ in offsets]
            ends = [end - 1 for _, end in offsets]
            commas = [match.end() for match in CLAUSE_END.finditer(text)]
            queries = []
            for start, end in sentence.spans:
                first = min(bisect_right(ends, start), len(ends) - 1)
                queries.append(Query(number, first, max(bisect_left(starts, end), first + 1)))
                number += 1
            clauses = [bisect_right(commas, start) for start in starts]
            yield Stretch(encoding.ids or [self.pad], clauses, queries), starts


class PassageProcessor(DeepMetProcessor):
    """A row is a list of windows, and a window is a run of whole neighbouring sentences."""

    def stretches(
        self, sentences: Sequence[Sentence], numbers: Sequence[int]
    ) -> list[list[Stretch]]:
        """Each sentence as stretches that fit a window, with its queries from its number on."""
        tokenized = zip(sentences, self._tokenize(sentences, numbers), strict=True)
        return [self._cut(sentence.text, *tokens) for sentence, tokens in tokenized]

    def runs(
        self, passages: Sequence[Passage], stretches: list[list[Stretch]]
    ) -> list[list[Stretch]]:
        """Join the stretches of the sentences that may share a window."""
        if not self.config.use_neighbours:
            return stretches
        left = iter(stretches)
        return [[part for own in islice(left, len(p)) for part in own] for p in passages]

    def windows(self, stretches: Sequence[Stretch], head_start: int = 0) -> Iterator[Window]:
        """Fill windows in order. A `head_start` shortens the first, which moves all the edges."""
        window: Window = []
        used = 2 + head_start
        for stretch in stretches:
            if window and used + len(stretch.ids) > self.config.max_tokens:
                yield window
                window, used = [], 2
            window.append(stretch)
            used += len(stretch.ids)
        if window:
            yield window

    def rows(self, passages: Sequence[Passage]) -> list[list[Window]]:
        sentences = [sentence for passage in passages for sentence in passage]
        runs = self.runs(passages, self.stretches(sentences, first_numbers(sentences)))
        windows = (window for run in runs for window in self.windows(run))
        return [[window] for window in windows if any(stretch.queries for stretch in window)]

    def length(self, row: list[Window]) -> int:
        return sum(map(window_length, row))

    def collate(self, rows: Sequence[list[Window]]) -> dict[str, torch.Tensor]:
        ids, windows, clauses, queries = zip(*map(self._lay_out, rows), strict=True)
        window_ids = _pad(windows, 0)
        numbered_spans = _pad(queries, (-1, 0, 0))
        return {
            "input_ids": _pad(ids, self.pad),
            "window_ids": window_ids,
            "clause_ids": _pad(clauses, 0),
            "query_spans": numbered_spans[..., 1:],
            "query_numbers": numbered_spans[..., 0],
        }

    def _lay_out(self, row: list[Window]) -> tuple[list[Any], ...]:
        ids: list[int] = []
        windows: list[int] = []
        clauses: list[int] = []
        queries: list[tuple[int, int, int]] = []
        for number, window in enumerate(row, 1):
            ids.append(self.cls)
            clauses.append(0)
            for stretch in window:
                at = len(ids)
                queries += [(n, at + first, at + stop) for n, first, stop in stretch.queries]
                shift = clauses[-1] + 1 - stretch.clauses[0]
                clauses += [clause + shift for clause in stretch.clauses]
                ids += stretch.ids
            ids.append(self.sep)
            clauses.append(0)
            windows += [number] * (len(ids) - len(windows))
        return ids, windows, clauses, queries

    def _cut(self, text: str, sentence: Stretch, starts: list[int]) -> list[Stretch]:
        """Cut a long sentence into even parts: at a comma, or else a space, or else anywhere."""
        room, size, clauses = self.config.max_tokens - 2, len(sentence.ids), sentence.clauses
        if size <= room:
            return [sentence]
        spaced = [i for i, s in enumerate(starts) if s > 0 and SPACE.search(text, s - 1, s + 1)]
        inside = {token for _, first, stop in sentence.queries for token in range(first + 1, stop)}
        places = sorted({*spaced, *(query.first for query in sentence.queries)} - inside)
        # Tokens of distance from an even cut that a better kind of place is worth.
        bonus = {p: room * (1 + (clauses[p] != clauses[p - 1])) / 4 for p in spaced}
        cuts = [0]
        while (left := size - (at := cuts[-1])) > room:
            even = at + left / -(-left // room)
            near = places[bisect_right(places, at) : bisect_right(places, at + room)]
            costs = [(abs(place - even) - bonus.get(place, 0), place) for place in near]
            cuts.append(min(costs)[1] if costs else at + room)
        parts = [Stretch(sentence.ids[a:b], clauses[a:b], []) for a, b in pairwise([*cuts, size])]
        for number, first, stop in sentence.queries:
            index = bisect_right(cuts, first) - 1
            part, at = parts[index], cuts[index]
            part.queries.append(Query(number, first - at, min(stop - at, len(part.ids))))
        return parts


class Question(NamedTuple):
    """The paper's five features as tokens. `asked` holds the query, its POS and its FGPOS."""

    number: int
    sentence: list[int]
    clause: list[int]
    asked: list[int]


class QueryProcessor(DeepMetProcessor):
    """A row is one query: `[CLS] context [SEP] query [SEP] POS [SEP] FGPOS [SEP]`, in each view."""

    def rows(self, passages: Sequence[Passage]) -> list[Question]:
        config = self.config
        sentences = [sentence for passage in passages for sentence in passage]
        if untagged := [s for s in sentences if len(s.tags) != len(s.spans)]:
            add_tags(untagged, config.spacy_model)
        names = sorted({tag for sentence in sentences for pair in sentence.tags for tag in pair})
        tag_ids = {name: tag.ids for name, tag in zip(names, self._encode(names), strict=True)}
        rows = []
        tokenized = self._tokenize(sentences, first_numbers(sentences))
        for sentence, (tokens, _) in zip(sentences, tokenized, strict=True):
            for query, (pos, fgpos) in zip(tokens.queries, sentence.tags, strict=True):
                # The query itself may not crowd out its context.
                asked = [*tokens.ids[query.first : query.stop][: config.max_tokens // 4], self.sep]
                for tag in [pos] * config.use_pos + [fgpos] * config.use_fgpos:
                    asked += [*tag_ids[tag], self.sep]
                room = config.max_tokens - len(asked) - 2
                clause = (
                    bisect_left(tokens.clauses, tokens.clauses[query.first]),
                    bisect_right(tokens.clauses, tokens.clauses[query.stop - 1]),
                )
                whole = self._around(tokens.ids, (0, len(tokens.ids)), query, room)
                local = self._around(tokens.ids, clause, query, room)
                rows.append(Question(query.number, whole, local, asked))
        return rows

    def length(self, row: Question) -> int:
        return 2 + len(row.sentence) + len(row.asked)

    def collate(self, rows: Sequence[Question]) -> dict[str, torch.Tensor]:
        second_segment = min(1, self.config.encoder_config.type_vocab_size - 1)
        batch = {"query_numbers": torch.tensor([[row.number] for row in rows])}
        for prefix, view in (("", "sentence"), ("local_", "clause")):
            pairs = [([self.cls, *getattr(row, view), self.sep], row.asked) for row in rows]
            batch[f"{prefix}input_ids"] = _pad([a + b for a, b in pairs], self.pad)
            batch[f"{prefix}attention_mask"] = _pad([[1] * len(a + b) for a, b in pairs], 0)
            types = [[0] * len(a) + [second_segment] * len(b) for a, b in pairs]
            batch[f"{prefix}token_type_ids"] = _pad(types, 0)
        return batch

    @staticmethod
    def _around(ids: list[int], context: Span, query: Query, room: int) -> list[int]:
        """As much of the context as there is room for, centred on the query."""
        start, stop = context
        first = max(start, min((query.first + query.stop - room) // 2, stop - room))
        return ids[first : min(stop, first + room)]
