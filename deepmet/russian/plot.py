"""The paper's Figure 1: accuracy against the window."""

from collections.abc import Mapping, Sequence
from itertools import cycle

from matplotlib.figure import Figure


def window_figure(by_window: Mapping[str, Mapping[str, float]], rows: Sequence[str]) -> Figure:
    """A line for each of some rows of the results."""
    figure = Figure(figsize=(7, 3.8), layout="constrained")
    axes = figure.add_subplot()
    for row, marker in zip(rows, cycle("osD^v<>"), strict=False):
        axes.plot(
            list(by_window), [own[row] for own in by_window.values()], marker=marker, label=row
        )
    axes.set(xlabel="window", ylabel="accuracy")
    axes.grid(alpha=0.3)
    axes.spines[["top", "right"]].set_visible(False)
    figure.legend(loc="outside right upper", frameon=False)
    return figure
