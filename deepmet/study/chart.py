"""A chart of densities."""

from collections.abc import Sequence

from matplotlib.figure import Figure

from deepmet.errors import DeepMetError
from deepmet.study.counts import Density

MOST_BARS = 200


def chart(densities: Sequence[Density]) -> Figure:
    """A bar for each group, with its 95% interval."""
    if len(densities) > MOST_BARS:
        raise DeepMetError(f"a chart holds {MOST_BARS} groups, and there are {len(densities):,}")
    figure = Figure(figsize=(6.5, 1.1 + 0.32 * len(densities)), layout="constrained")
    axes = figure.add_subplot()
    below = [max(0, row.rate - row.low) for row in densities]
    above = [max(0, row.high - row.rate) for row in densities]
    places = range(len(densities))
    axes.barh(
        places, [row.rate for row in densities], xerr=[below, above], color="#e0a050", capsize=3
    )
    axes.set_yticks(places, [row.group for row in densities], parse_math=False)
    axes.set_xlabel("metaphor-related words per 1,000 words")
    axes.invert_yaxis()
    axes.spines[["top", "right"]].set_visible(False)
    return figure
