"""The paper's classifier, as a scikit-learn estimator."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.preprocessing import StandardScaler
from sklearn.svm import LinearSVC
from sklearn.utils.validation import check_is_fitted

from deepmet import choices
from deepmet.errors import DeepMetError
from deepmet.files import check_free, read_json, write_json
from deepmet.russian import context
from deepmet.russian.association import ALL_VERBS, score_tables, shares
from deepmet.russian.semantics import load_vectors, similarities
from deepmet.russian.sentences import VerbUse, verb_use
from deepmet.russian.syntax import arguments

FORMAT, FORMAT_VERSION = "deepmet-russian-classifier", 1
SURFACE = {"flags": context.flag_words, "quotes": context.quotation_marks, "length": context.length}
ITEMS = {"lex": "lemma", "morph": "grammemes"}
FITTED = ("tables_", "planes_", "verbs_")
KNOWN, NEW = "known verbs", "new verbs"


class Reason(NamedTuple):
    """A lemma, some grammemes or another feature, and what it adds to the decision."""

    kind: str
    item: str
    effect: float


class VerbClassifier(ClassifierMixin, BaseEstimator):
    """Tells whether a verb in a Russian sentence is metaphorical (1) or literal (0).

    A sample is a `(sentence, verb)` pair. The association scores are part of `fit`, so that
    cross-validation keeps them inside each training fold.

    Args:
        features: Any of sem, lex, morph, flags, quotes and length, joined by "+".
        window: "sentence", "arguments", or from 2 to 5 words on each side of the verb.
        measure: How lemmas are scored. Grammemes are always scored by ΔP, as in the paper.
        grammemes: The configuration of verbs' and of nouns' grammemes.
        ngram: The length of the grammeme n-grams.
        vectors: "navec", or a word2vec file.
        augmented: Give a word without a vector the window's mean similarity, and not 0.
        C: LinearSVC's.
    """

    def __init__(
        self,
        features: str = "lex+morph",
        window: str | int = "sentence",
        measure: str = "delta-p",
        grammemes: str = "full-full",
        ngram: int = 1,
        vectors: str | Path = choices.NAVEC,
        augmented: bool = False,
        C: float = 1.0,
    ) -> None:
        self.features, self.window, self.measure = features, window, measure
        self.grammemes, self.ngram = grammemes, ngram
        self.vectors, self.augmented, self.C = vectors, augmented, C

    @property
    def classes_(self) -> Any:
        """Literal and metaphor."""
        return np.array([0, 1])

    def fit(self, X: Iterable[Any], y: Iterable[int]) -> VerbClassifier:
        """Score the lemmas and grammemes, and train a linear SVM on the features."""
        uses, labels = self._uses(X), list(map(int, y))
        if set(labels) != {0, 1}:
            raise DeepMetError(
                "training needs the labels 0 and 1, each at least once, and no other"
            )
        verbs = [use.verb for use in uses]
        self.verbs_ = sorted(set(verbs))
        measures = {"lex": self.measure, "morph": "delta-p"}
        self.tables_ = {
            kind: score_tables(measures[kind], [self._bag(u, kind) for u in uses], verbs, labels)
            for kind in self._kinds()
            if kind in ITEMS
        }
        rows = [self._features(use) for use in uses]
        # A verb that was not trained on has no table of its own, and needs a boundary without one.
        own = {_columns(kind)[1] for kind in self.tables_}
        shared = [name for name in rows[0] if name not in own]
        self.planes_ = {
            KNOWN: self._plane(rows, list(rows[0]), labels),
            NEW: self._plane(rows, shared, labels),
        }
        return self

    def decision_function(self, X: Iterable[Any]) -> Any:
        """The margin: above 0 for metaphor."""
        check_is_fitted(self, FITTED)
        uses = self._uses(X)
        effects = [sum(self._effects(use, self._features(use)).values()) for use in uses]
        return np.add(effects, [self._plane_for(use)["intercept"] for use in uses])

    def predict(self, X: Iterable[Any]) -> Any:
        """1 for metaphor, and 0 for literal."""
        return (self.decision_function(X) > 0).astype(int)

    def explain(self, sample: Any) -> list[Reason]:
        """What decided one prediction, strongest first. With a constant, they sum to its margin."""
        check_is_fitted(self, FITTED)
        (use,) = self._uses([sample])
        effects: dict[tuple[str, str], float] = defaultdict(float)
        for name, effect in self._effects(use, self._plain_features(use)).items():
            effects["feature", name] = effect
        weights = self._plane_for(use)["weights"]
        for kind, tables in self.tables_.items():
            bag = self._bag(use, kind)
            for name, own in zip(_columns(kind), shares(tables, bag, use.verb), strict=True):
                for item, share in zip(bag, own, strict=True):
                    effects[ITEMS[kind], item] += weights.get(name, 0.0) * share
        reasons = [Reason(*key, effect) for key, effect in effects.items() if effect]
        return sorted(reasons, key=lambda reason: -abs(reason.effect))

    def save(self, path: str | Path) -> None:
        """Write a new JSON file. It names a word2vec file, and does not hold its vectors."""
        check_is_fitted(self, FITTED)
        check_free(Path(path))
        vectors = self.vectors if self.vectors == choices.NAVEC else Path(self.vectors).resolve()
        head = {"format": FORMAT, "format_version": FORMAT_VERSION}
        settings = self.get_params() | {"vectors": str(vectors)}
        fitted = {name.rstrip("_"): getattr(self, name) for name in reversed(FITTED)}
        write_json(Path(path), head | {"settings": settings} | fitted)

    @classmethod
    def load(cls, path: str | Path) -> VerbClassifier:
        """Read what `save` wrote."""
        stored = read_json(Path(path))
        try:
            if stored["format"] != FORMAT or stored["format_version"] > FORMAT_VERSION:
                raise DeepMetError(f"{path} is of another format, or needs a newer DeepMet")
            classifier = cls(**stored["settings"])
            for name in FITTED:
                setattr(classifier, name, stored[name.rstrip("_")])
        except (KeyError, TypeError) as error:
            raise DeepMetError(f"{path} is no model from `deepmet ru train`") from error
        return classifier

    def _kinds(self) -> list[str]:
        return [kind.strip() for kind in self.features.split("+")]

    def _uses(self, samples: Iterable[Any]) -> list[VerbUse]:
        for name, values, known in (
            ("features", self._kinds(), choices.FEATURES),
            ("window", [str(self.window)], choices.WINDOWS),
            ("measure", [self.measure], choices.MEASURES),
            ("grammemes", [self.grammemes], choices.GRAMMEMES),
            ("ngram", [str(self.ngram)], list(map(str, choices.NGRAMS))),
        ):
            if unknown := [value for value in values if value not in known]:
                raise DeepMetError(f"{name} takes {', '.join(known)}, not {unknown[0]!r}")
        uses = []
        # A DataFrame would give its column names.
        for sample in getattr(samples, "values", samples):
            if isinstance(sample, str):
                raise TypeError("a sample is a (sentence, verb) pair, not a string")
            uses.append(sample if isinstance(sample, VerbUse) else verb_use(*sample))
        if self.window == "arguments":
            arguments(uses)  # Together, they are parsed far quicker than one by one.
        return uses

    def _bag(self, use: VerbUse, kind: str) -> Sequence[str]:
        if kind == "lex":
            return _lemmas(use, str(self.window))
        return _grammemes(use, str(self.window), self.grammemes, int(self.ngram))

    def _plain_features(self, use: VerbUse) -> dict[str, float]:
        """The features that need no training."""
        row: dict[str, float] = {}
        for kind in self._kinds():
            if kind == "sem":
                row |= _similarities(use, str(self.window), str(self.vectors), self.augmented)
            elif kind in SURFACE:
                row |= SURFACE[kind](use)
        return row

    def _features(self, use: VerbUse) -> dict[str, float]:
        row = self._plain_features(use)
        for kind, tables in self.tables_.items():
            both = shares(tables, self._bag(use, kind), use.verb)
            row.update(zip(_columns(kind), map(sum, both), strict=True))
        return row

    def _plane(self, rows: list[dict[str, float]], names: list[str], labels: list[int]) -> Any:
        """A linear SVM on some of the features, standardised, as plain numbers."""
        scaler, svm = StandardScaler(), LinearSVC(C=self.C, dual=False)
        svm.fit(scaler.fit_transform([[row[name] for name in names] for row in rows]), labels)
        return {
            "means": dict(zip(names, scaler.mean_.tolist(), strict=True)),
            "weights": dict(zip(names, (svm.coef_[0] / scaler.scale_).tolist(), strict=True)),
            "intercept": float(svm.intercept_[0]),
        }

    def _plane_for(self, use: VerbUse) -> Any:
        return self.planes_[KNOWN if use.verb in self.verbs_ else NEW]

    def _effects(self, use: VerbUse, row: dict[str, float]) -> dict[str, float]:
        plane = self._plane_for(use)
        weights, means = plane["weights"], plane["means"]
        return {name: weights[name] * (row[name] - means[name]) for name in row if name in weights}


def _columns(kind: str) -> tuple[str, str]:
    return f"{kind}, {ALL_VERBS}", f"{kind}, this verb"


# A table of results asks for the same windows in each fold of each model.
@lru_cache(maxsize=1 << 16)
def _lemmas(use: VerbUse, size: str) -> list[str]:
    return [form.lemma for form in context.window(use, size).content]


@lru_cache(maxsize=1 << 16)
def _grammemes(use: VerbUse, size: str, configuration: str, length: int) -> list[str]:
    return context.window(use, size).grammemes(configuration, length)


@lru_cache(maxsize=1 << 16)
def _similarities(use: VerbUse, size: str, vectors: str, augmented: bool) -> dict[str, float]:
    return similarities(context.window(use, size), load_vectors(vectors), augmented)
