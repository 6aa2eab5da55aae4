"""Lemmas, parts of speech and grammemes of Russian words, from pymorphy3."""

from functools import cache, lru_cache
from typing import Any, NamedTuple

from pymorphy3 import MorphAnalyzer

from processing_deepmet import plain_russian

VERB_FORMS = ("VERB", "INFN", "PRTF", "PRTS", "GRND")
UNIVERSAL = {
    **dict.fromkeys(VERB_FORMS, "VERB"),
    **dict.fromkeys(["ADJF", "ADJS", "COMP"], "ADJ"),
    **dict.fromkeys(["ADVB", "PRED"], "ADV"),
    **dict.fromkeys(["NUMR", "NUMB", "ROMN"], "NUM"),
    **{"NOUN": "NOUN", "NPRO": "PRON", "PREP": "ADP", "CONJ": "SCONJ", "PRCL": "PART"},
    **{"INTJ": "INTJ", "PNCT": "PUNCT"},
}
COORDINATING = frozenset("и а но или либо да ни".split())
NAMES = frozenset({"Name", "Surn", "Patr", "Geox", "Orgn", "Trad"})
# The corpus files a verb's aspect partner under the same verb.
PARTNERS = {
    "напасть": "нападать",
    "подхватить": "подхватывать",
    "распылить": "распылять",
    "разбавить": "разбавлять",
    "съесть": "съедать",
    "выкроить": "выкраивать",
    "зажечь": "зажигать",
}


class Form(NamedTuple):
    """One reading of a word: its lemma, its Universal and OpenCorpora POS, and pymorphy3's tag."""

    lemma: str
    pos: str
    fgpos: str
    tag: Any


@cache
def _analyser() -> Any:
    return MorphAnalyzer()


@lru_cache(maxsize=1 << 17)
def readings(word: str) -> tuple[Form, ...]:
    """Every reading of a word, the likeliest first."""
    return tuple(map(_form, _analyser().parse(plain_russian(word))))


def _form(parse: Any) -> Form:
    lemma, tag = plain_russian(parse.normal_form), parse.tag
    fgpos = str(tag).replace(" ", ",").partition(",")[0]
    pos = UNIVERSAL.get(fgpos, "X")
    if lemma == "быть":
        pos = "AUX"
    elif pos == "NOUN" and not NAMES.isdisjoint(tag.grammemes):
        pos = "PROPN"
    elif pos == "ADJ" and "Apro" in tag:
        pos = "DET"
    elif pos == "SCONJ" and lemma in COORDINATING:
        pos = "CCONJ"
    return Form(lemma, pos, fgpos, tag)


def reading(word: str, verb: bool = False) -> Form:
    """A word's likeliest reading or, for one that is known to be a verb, its likeliest as that."""
    forms = readings(word)
    return next((form for form in forms if not verb or form.pos == "VERB"), forms[0])


def head_verb(word: str) -> str:
    """The infinitive under which a form and its aspect partner are filed."""
    lemma = reading(word, verb=True).lemma
    return PARTNERS.get(lemma, lemma)


def verbs_of(word: str) -> list[str]:
    """Every verb that a word may be a form of, the likeliest first."""
    return [PARTNERS.get(form.lemma, form.lemma) for form in readings(word) if form.pos == "VERB"]
