"""What `deepmet evaluate` prints: results by track, genre and POS, and the worst errors."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from configuration_deepmet import LABELS
from deepmet.corpora.passages import TRACKS, targets
from deepmet.errors import DeepMetError
from deepmet.evaluation.metrics import MEASURES, confusion, measures
from deepmet.formats.terminal import markdown_table, printable
from deepmet.resampling import interval, resampled_totals
from pipeline_deepmet import is_metaphor

POS_GROUPS = {
    "VERB": "verbs",
    "NOUN": "nouns",
    "PROPN": "nouns",
    "ADJ": "adjectives",
    "ADV": "adverbs",
}


def breakdown(scored: pd.DataFrame, alpha: float, required: bool = True) -> list[dict[str, Any]]:
    """The four measures for each track and each of its parts, with 95% intervals."""
    results = [
        {"track": track, "by": by, "group": group, **_measure(rows, alpha)}
        for track in TRACKS
        for by, group, rows in _parts(targets(scored, track), by_pos=track != "Verb")
    ]
    if required and not results:
        raise DeepMetError("the split has no labelled target to score")
    return results


def _parts(rows: pd.DataFrame, by_pos: bool) -> Iterator[tuple[str, str, pd.DataFrame]]:
    if rows.empty:
        return
    yield "all", "all", rows
    groupings = {"genre": rows["genre"].replace("", "no genre")}
    if by_pos:
        groupings["pos"] = rows["pos"].map(POS_GROUPS).fillna("other")
    for by, groups in groupings.items():
        if groups.nunique() > 1:
            yield from ((by, str(group), part) for group, part in rows.groupby(groups))


def _measure(rows: pd.DataFrame, alpha: float) -> dict[str, Any]:
    verdicts, labels = is_metaphor(rows["score"].to_numpy(), alpha), rows["label"].to_numpy()
    texts = rows.groupby("document").indices.values()
    counts = np.array([confusion(verdicts[text], labels[text]) for text in texts])
    intervals = {name: interval(x) for name, x in measures(resampled_totals(counts)).items()}
    return {
        "targets": len(rows),
        "texts": len(counts),
        **{name: float(value) for name, value in measures(counts.sum(0)).items()},
        "intervals": intervals if len(counts) > 1 else None,
    }


def confident_errors(scored: pd.DataFrame, alpha: float, count: int) -> list[dict[str, Any]]:
    """The wrong verdicts whose scores lie furthest from their labels, each in its sentence."""
    rows = targets(scored)
    wrong = rows[is_metaphor(rows["score"], alpha) != rows["label"].astype(bool)]
    worst = wrong.loc[(wrong["score"] - wrong["label"]).abs().nlargest(count).index]
    return [
        {
            "id": row["id"],
            "label": LABELS[row["label"]],
            "score": row["score"],
            "context": "{}[{}]{}".format(
                row["sentence"][: row["start"]], row["query"], row["sentence"][row["end"] :]
            ),
        }
        for row in worst.to_dict("records")
    ]


def as_text(summary: dict[str, Any]) -> str:
    """A Markdown table that also reads well in a terminal, and then the errors."""
    table = [["track", "part", "targets", "texts", "accuracy", "precision", "recall", "F1"]]
    for result in summary["results"]:
        cells = [result["track"], result["group"], f"{result['targets']:,}", f"{result['texts']:,}"]
        for name in MEASURES:
            cells.append(f"{100 * result[name]:.1f}")
            if result["intervals"]:
                cells[-1] += " ({:.1f}–{:.1f})".format(*np.multiply(result["intervals"][name], 100))
        table.append(cells)
    lines = [
        "{corpus}, {split} split, context: {context}. {model}.\n".format(**summary)
        + "In brackets: 95% bootstrap intervals over texts.",
        "",
        markdown_table(table),
    ]
    for error in summary["errors"]:
        lines += ["", "{id}: labelled {label}, scored {score:.3f}\n  {context}".format(**error)]
    return printable("\n".join(lines))
