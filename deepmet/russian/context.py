"""What stands around a verb: the lemmas and grammemes in a window, and the surface signals."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from spacy.lang.ru.stop_words import STOP_WORDS

from deepmet.corpora.annotations import CONTENT_POS
from deepmet.russian.morphology import Form, reading
from deepmet.russian.sentences import VerbUse
from deepmet.russian.syntax import arguments
from processing_deepmet import DOUBLE_QUOTES, STRAIGHT_QUOTES, is_word

VERB_GRAMMEMES = {
    "pos": "",
    "short": "aspect tense mood",
    "full": "aspect tense number mood gender person",
}
NOUN_GRAMMEMES = {"pos": "", "short": "animacy case", "full": "gender animacy case number"}
# The paper lists no flag words. These compare, hedge, or comment on the wording.
FLAG_WORDS = """словно, будто, как бы, точно, подобно, наподобие, вроде, буквально, фигурально,
    образно, метафорически, так сказать, что называется, как говорится, можно сказать,
    своего рода, в переносном смысле, прямо таки, поистине, эдакий, этакий"""
FLAGS = [f" {' '.join(flag.split())} " for flag in FLAG_WORDS.split(",")]


class Window(NamedTuple):
    """The tokens of a window in order, and which of them is the verb."""

    forms: tuple[Form, ...]
    verb: int

    @property
    def content(self) -> list[Form]:
        """The content words beside the verb, without stop words."""
        return [
            form
            for at, form in enumerate(self.forms)
            if at != self.verb and form.pos in CONTENT_POS and form.lemma not in STOP_WORDS
        ]

    def grammemes(self, configuration: str, length: int) -> list[str]:
        """The n-grams of the tokens' tags, in a configuration such as "short-full" (verb-noun)."""
        tags = [_tag(form, configuration) for form in self.forms]
        return [" ".join(tags[at : at + length]) for at in range(len(tags) - length + 1)]


@lru_cache(maxsize=1 << 16)
def window(use: VerbUse, size: str) -> Window:
    """A verb's window: "sentence", "arguments", or so many words on each side."""
    places = arguments([use])[0] if size == "arguments" else _linear(use, size)
    forms = tuple(reading(use.tokens[at], at == use.position) for at in places)
    return Window(forms, places.index(use.position))


def _linear(use: VerbUse, size: str) -> Sequence[int]:
    if size == "sentence":
        return range(len(use.tokens))
    words = [at for at, token in enumerate(use.tokens) if is_word(token)]
    middle = words.index(use.position)
    near = words[max(0, middle - int(size)) : middle + int(size) + 1]
    return range(near[0], near[-1] + 1)


@lru_cache(maxsize=1 << 17)
def _tag(form: Form, configuration: str) -> str:
    if form.pos in ("ADP", "PUNCT"):
        return form.lemma.translate(STRAIGHT_QUOTES)
    verb, _, noun = configuration.partition("-")
    wanted = ""
    if form.pos in ("VERB", "AUX"):
        wanted = VERB_GRAMMEMES[verb]
    elif form.fgpos == "NOUN":
        wanted = NOUN_GRAMMEMES[noun]
    return ",".join([form.fgpos, *filter(None, (getattr(form.tag, g) for g in wanted.split()))])


def flag_words(use: VerbUse) -> dict[str, float]:
    """How many flag words the sentence holds."""
    words = " ".join(filter(is_word, use.tokens)).lower().replace("-", " ")
    return {"flag words": sum(f" {words} ".count(flag) for flag in FLAGS)}


def quotation_marks(use: VerbUse) -> dict[str, float]:
    """Whether the sentence has any, and whether they stand on both sides of the verb."""
    marks = [at for at, token in enumerate(use.tokens) if token[0] in DOUBLE_QUOTES + '"']
    beside = {use.position - 1, use.position + 1}
    return {"quotation marks": bool(marks), "verb in quotation marks": beside <= set(marks)}


def length(use: VerbUse) -> dict[str, float]:
    """The sentence's words."""
    return {"sentence length": sum(map(is_word, use.tokens))}
