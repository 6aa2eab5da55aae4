"""Dictionary forms, from simplemma's own word lists."""

import unicodedata
from functools import lru_cache

import simplemma


@lru_cache(maxsize=1 << 17)
def lemma(word: str, language: str) -> str:
    """A word's lemma in lower case. It is looked up without context, so "saw" has only one."""
    plain = unicodedata.normalize("NFKC", word).replace("’", "'").replace("\xad", "").lower()
    return simplemma.lemmatize(plain, lang=language).lower() if plain.strip() else word
