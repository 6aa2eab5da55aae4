"""The paper's cross-validation, for each verb and for all of them together."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

import numpy as np
from sklearn.model_selection import GroupKFold, PredefinedSplit, StratifiedKFold, cross_val_predict

from deepmet.corpora.annotations import wording
from deepmet.errors import DeepMetError
from deepmet.russian.sentences import Example

FOLDS = 5
TOGETHER, MEAN, UNSEEN = "all verbs together", "mean of single verbs", "verbs held out"


def assign_folds(examples: Sequence[Example], seed: int) -> Any:
    """Each fold gets a fifth of each verb's two classes. Duplicates share a fold."""
    keys = [wording(" ".join(example.use.tokens)) for example in examples]
    strata = {key: (e.use.verb, e.label) for key, e in zip(keys, examples, strict=True)}
    counts = Counter(strata.values())
    for verb in sorted({example.use.verb for example in examples}):
        if min(counts[verb, 0], counts[verb, 1]) < FOLDS:
            raise DeepMetError(f"{FOLDS} folds need {FOLDS} sentences of each label for {verb}")
    unique = np.array(list(strata))
    splits = StratifiedKFold(FOLDS, shuffle=True, random_state=seed)
    parts = splits.split(unique, list(map(str, strata.values())))
    folds = {key: fold for fold, (_, held) in enumerate(parts) for key in unique[held]}
    return np.array([folds[key] for key in keys])


def accuracies(
    classifier: Any, examples: Sequence[Example], seed: int = 0, unseen: bool = True
) -> dict[str, float]:
    """Accuracy on each verb alone, their mean, on all together, and on verbs new to the model."""
    folds = assign_folds(examples, seed)
    verbs = np.array([example.use.verb for example in examples])

    def accuracy(rows: Any, splits: Any) -> float:
        uses, labels = zip(*(examples[row] for row in rows), strict=True)
        return float(np.mean(cross_val_predict(classifier, uses, labels, cv=splits) == labels))

    rows = {str(verb): np.flatnonzero(verbs == verb) for verb in np.unique(verbs)}
    found = {verb: accuracy(own, PredefinedSplit(folds[own])) for verb, own in rows.items()}
    everything = np.arange(len(examples))
    found[MEAN] = float(np.mean(list(found.values())))
    found[TOGETHER] = accuracy(everything, PredefinedSplit(folds))
    if unseen and len(rows) >= FOLDS:
        found[UNSEEN] = accuracy(everything, GroupKFold(FOLDS).split(everything, groups=verbs))
    return found
