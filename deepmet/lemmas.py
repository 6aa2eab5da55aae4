"""Dictionary forms, from the word lists that LemmInflect and simplemma bring with them."""

import unicodedata
from functools import lru_cache

import simplemma
lazy from lemminflect import getAllLemmas  # It imports spaCy, which takes seconds.

lazy from processing_deepmet import plain_russian  # It imports torch, which takes seconds.


@lru_cache(maxsize=1 << 17)
def lemma(word: str, pos: str | None, language: str) -> str:
    """A word's lemma in lower case."""
    if language == "ru":
        return plain_russian(simplemma.lemmatize(plain_russian(word).lower() or word, "ru")).lower()
    plain = unicodedata.normalize("NFKC", word).replace("’", "'").replace("\xad", "").lower()
    if not plain.strip():
        return word
    general = simplemma.lemmatize(plain, lang=language).lower()
    if language != "en" or pos not in ("VERB", "AUX", "NOUN", "ADJ", "ADV"):
        return general
    # Without the POS, the verbs "felt" and "left" would stay as they are.
    known = getAllLemmas(plain, pos).get(pos, ())
    return general if not known or (general in known and general != plain) else str(known[0])
