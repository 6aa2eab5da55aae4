"""How well a verb fits its window, by word vectors: the paper's Sim, SimV and SimDiff."""

from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
lazy from natasha import NewsEmbedding

from deepmet.choices import NAVEC
from deepmet.russian.context import Window
from deepmet.russian.morphology import Form
from deepmet.russian.word2vec import read_word2vec
from processing_deepmet import plain_russian

type Vectors = Callable[[Form], Any]


@cache
def load_vectors(name: str) -> Vectors:
    """Look up a word's unit vector, or None: in navec, or in a word2vec file."""
    table, spellings = _navec() if name == NAVEC else _word2vec(Path(name))

    @cache
    def vector(form: Form) -> Any:
        # RusVectōrēs models have keys such as "съедать_VERB".
        keys = (f"{form.lemma}_{form.pos}", form.lemma)
        key = next((spellings.get(k, k) for k in keys if spellings.get(k, k) in table), None)
        return None if key is None else table[key] / (np.linalg.norm(table[key]) or 1)

    return vector


def _navec() -> tuple[Any, dict[str, str]]:
    return NewsEmbedding(), {}


def _word2vec(path: Path) -> tuple[Any, dict[str, str]]:
    """The file's vectors, and its words in ё by their plain spellings."""
    table = read_word2vec(path)
    spellings = {plain_russian(key): key for key in table if "ё" in key}
    return table, {plain: key for plain, key in spellings.items() if plain not in table}


def similarities(window: Window, vectors: Vectors, augmented: bool) -> dict[str, float]:
    """The mean cosine of the window's word pairs, with and without the verb, and their gap.

    A pair with a word that has no vector counts 0 or, `augmented`, as the mean of the others.
    """
    found = [vectors(form) for form in (window.forms[window.verb], *window.content)]
    known = np.array([vector is not None for vector in found])
    cosines = np.zeros((len(found), len(found)))
    if known.any():
        matrix = np.stack([vector for vector in found if vector is not None])
        cosines[np.ix_(known, known)] = matrix @ matrix.T
    first, second = np.triu_indices(len(found), 1)
    pairs, measured = cosines[first, second], known[first] & known[second]
    if augmented:
        pairs[~measured] = _mean(pairs[measured])
    sim, without_verb = _mean(pairs), _mean(pairs[first > 0])
    return {"Sim": sim, "SimV": without_verb, "SimDiff": sim - without_verb}


def _mean(values: Any) -> float:
    return float(values.mean()) if len(values) else 0.0
