"""Build (sentence, query, label) triples from annotated sentences."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any

from datasets import ClassLabel, Dataset, Features, Value

from configuration_deepmet import LABELS
from deepmet.corpora.annotations import (
    ALL_POS,
    CONTENT_POS,
    NO_TRACK,
    VERB,
    AnnotatedSentence,
    language_of,
    wording,
)
from deepmet.corpora.store import CorpusInfo
from deepmet.errors import DeepMetError, require_extra
from deepmet.inputs.labels import UNLABELLED
from processing_deepmet import Sentence, add_tags, clause_of
lazy from deepmet.russian.morphology import reading

FEATURES = Features(
    {
        **dict.fromkeys(["id", "document", "genre", "block"], Value("string")),
        **dict.fromkeys(["sentence_number", "position", "start", "end"], Value("int32")),
        **dict.fromkeys(["sentence", "clause", "query", "pos", "fgpos", "track"], Value("string")),
        "label": ClassLabel(names=list(LABELS)),
    }
)


def build_triples(
    annotated: Sequence[AnnotatedSentence],
    info: CorpusInfo,
    block_size: int = 25,
    content_words_only: bool = False,
) -> Dataset:
    """One row for each word, in reading order. A word that nobody annotated has the label -1."""
    annotated = [sentence for sentence in annotated if sentence.words]
    sentences = [Sentence(s.text, [(w.start, w.end) for w in s.words]) for s in annotated]
    _check_language(annotated, info.language)
    if info.language == "ru":
        _add_russian_tags(sentences, annotated)
    else:
        add_tags(sentences, info.spacy_model)
    rows = []
    seen: Counter[str] = Counter()
    for source, tagged in zip(annotated, sentences, strict=True):
        document = f"{source.document}_{source.id}" if source.lone else source.document
        number = seen[document]
        seen[document] += 1
        shared = {
            "document": document,
            "genre": source.genre,
            "block": wording(source.text) if source.lone else f"{document}/{number // block_size}",
            "sentence_number": number,
            "sentence": source.text,
        }
        rows += [shared | row for row in _queries(source, tagged, content_words_only)]
    if not rows:
        raise DeepMetError("the input holds no words")
    if twice := [name for name, count in Counter(row["id"] for row in rows).items() if count > 1]:
        raise DeepMetError(f"two words have the id {twice[0]}: give each text its own name")
    return Dataset.from_dict({key: [row[key] for row in rows] for key in FEATURES}, FEATURES)


def _check_language(sentences: Sequence[AnnotatedSentence], language: str) -> None:
    """The other language's tagger would run without complaint, and give nonsense."""
    found = language_of("".join(sentence.text for sentence in sentences))
    if sentences and found != language:
        script = "Cyrillic" if found == "ru" else "not Cyrillic"
        raise DeepMetError(f"most letters are {script}: give --lang {found}")


def _add_russian_tags(sentences: list[Sentence], sources: Sequence[AnnotatedSentence]) -> None:
    require_extra("ru", "A Russian corpus")
    for sentence, source in zip(sentences, sources, strict=True):
        forms = (reading(source.text[w.start : w.end], w.track == VERB) for w in source.words)
        sentence.tags = [(form.pos, form.fgpos) for form in forms]


def _queries(
    source: AnnotatedSentence, tagged: Sentence, content_words_only: bool
) -> Iterator[dict[str, Any]]:
    for word, (pos, fgpos) in zip(source.words, tagged.tags, strict=True):
        # A corpus that names its targets has already said which words are content words.
        content = pos in CONTENT_POS if word.track is None else word.track != NO_TRACK
        if content_words_only and not content:
            continue
        by_pos = NO_TRACK if word.label == UNLABELLED else VERB if pos == "VERB" else ALL_POS
        yield {
            "id": source.word_id(word),
            "position": word.position,
            "start": word.start,
            "end": word.end,
            "clause": source.text[slice(*clause_of(source.text, (word.start, word.end)))],
            "query": source.text[word.start : word.end],
            "pos": pos,
            "fgpos": fgpos,
            "track": word.track or by_pos,
            "label": word.label,
        }
