"""The paper's Figures 3 to 7, for any corpus or run."""

from pathlib import Path

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from configuration_deepmet import LABELS
from deepmet.corpora.passages import TRACKS, targets
from deepmet.corpora.store import Corpus
from deepmet.errors import DeepMetError
from deepmet.evaluation.metrics import ALPHAS, confusion, measures
from deepmet.evaluation.scoring import load_scores
from deepmet.inputs.labels import UNLABELLED
from pipeline_deepmet import is_metaphor


def draw(kind: str, source: Path) -> Figure:
    """A figure with a panel for each split of a corpus or, for "alpha", for each track."""
    if kind == "alpha":
        files = sorted(source.glob("out_of_fold/fold-*.csv")) if source.is_dir() else [source]
        if not files:
            raise DeepMetError(f"{source} is no run with a finished fold")
        scores = pd.concat(map(load_scores, files))
        panels = {track: targets(scores, track) for track in TRACKS}
    else:
        corpus = Corpus.load(source)
        panels = {f"{corpus.info.name}, {s}": corpus.triples(str(s)) for s in corpus.splits}
    draw_panel = {"labels": _labels, "lengths": _lengths, "pos": _pos, "alpha": _alpha}[kind]
    figure = Figure(figsize=(5 * len(panels), 3.8), layout="constrained")
    for number, (title, rows) in enumerate(panels.items(), 1):
        axes = figure.add_subplot(1, len(panels), number)
        axes.set_title(title, parse_math=False)
        axes.spines[["top", "right"]].set_visible(False)
        if not rows.empty:
            draw_panel(axes, rows)
    return figure


def _labels(axes: Axes, triples: pd.DataFrame) -> None:
    for label, name in enumerate(LABELS):
        counts = [(targets(triples, track)["label"] == label).sum() for track in TRACKS]
        places = [track + 0.4 * label - 0.2 for track in range(len(TRACKS))]
        bars = axes.bar(places, counts, 0.4, label=name, hatch="//" * label)
        axes.bar_label(bars, fmt="{:,.0f}")
    axes.set(xticks=range(len(TRACKS)), xticklabels=list(TRACKS), ylabel="labelled targets")
    axes.legend()


def _lengths(axes: Axes, triples: pd.DataFrame) -> None:
    sentences = triples.drop_duplicates(["document", "sentence_number"])["sentence"]
    lengths = sentences.str.split().str.len()
    axes.hist(lengths, bins=range(0, lengths.max() + 3, 2))
    axes.set(xlabel="words in the sentence", ylabel="sentences")


def _pos(axes: Axes, triples: pd.DataFrame) -> None:
    labelled = triples[triples["label"] != UNLABELLED]
    counts = pd.crosstab(labelled["pos"], labelled["label"]).reindex(columns=[0, 1], fill_value=0)
    counts = counts.sort_values([1, 0])
    axes.barh(counts.index, counts[0], left=counts[1], label=LABELS[0])
    axes.barh(counts.index, counts[1], label=LABELS[1], hatch="//")
    axes.set(xlabel="labelled words")
    axes.legend()


def _alpha(axes: Axes, scored: pd.DataFrame) -> None:
    curve = [measures(confusion(is_metaphor(scored["score"], a), scored["label"])) for a in ALPHAS]
    for name, style in (("precision", "--"), ("recall", ":"), ("F1", "-")):
        axes.plot(ALPHAS, [100 * point[name.lower()] for point in curve], style, label=name)
    axes.set(xlabel="α", ylabel="%", xlim=(0, 1))
    axes.grid(alpha=0.3)
    axes.legend()
