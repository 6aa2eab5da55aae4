"""The bootstrap over texts. Words of one text are not independent, so whole texts are drawn."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

RESAMPLES = 2_000


def resampled_totals(counts: ArrayLike) -> NDArray[Any]:
    """From a row of counts for each text, a row of their totals for each resample. Seeded."""
    # Short texts mostly have the same counts, so the kinds of row are drawn, not each text.
    kinds, texts = np.unique(counts, axis=0, return_counts=True)
    rng = np.random.default_rng(0)
    return np.asarray(rng.multinomial(texts.sum(), texts / texts.sum(), RESAMPLES) @ kinds)


def interval(values: ArrayLike) -> list[float]:
    """The middle 95% of a figure's resampled values."""
    return [float(bound) for bound in np.quantile(np.asarray(values), [0.025, 0.975])]
