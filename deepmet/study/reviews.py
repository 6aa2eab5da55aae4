"""Read reviewers' labels back, from sheets and from Label Studio, and apply them."""

import json
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from deepmet.analysis import Analysis
from deepmet.errors import DeepMetError
from deepmet.formats.label_studio import LABEL, shown_text
from deepmet.inputs.text import read_text
from deepmet.study.sheets import check_ids, context_of, key_of, read_sheet, same_context

# One reviewer's labels, by the key of each word.
type Review = dict[str, bool]
MOST_FAULTS = 50


def read_reviews(analyses: Iterable[Analysis], *paths: str | Path) -> dict[str, Review]:
    """Each reviewer's labels. A sheet is one reviewer, and a Label Studio export may hold several.

    If any row or task no longer matches its text, the error names them.
    """
    analyses = list(analyses)
    check_ids(analyses)
    reviews: dict[str, Review] = {}
    faults: list[str] = []
    for path in map(Path, paths):
        if path.suffix.lower() == ".json":
            reviews |= _from_label_studio(analyses, path, faults)
        else:
            reviews[str(path)] = _from_sheet(analyses, path, faults)
    if faults:
        more = f"; and {len(faults) - MOST_FAULTS:,} more" if faults[MOST_FAULTS:] else ""
        raise DeepMetError("; ".join(faults[:MOST_FAULTS]) + more)
    return reviews


def correct(analyses: Iterable[Analysis], reviews: Mapping[str, Review]) -> list[Analysis]:
    """The analyses with the reviewers' labels in place of the model's verdicts."""
    labels: Review = {}
    for reviewer, review in reviews.items():
        if disputed := [key for key, label in review.items() if labels.get(key, label) != label]:
            raise DeepMetError(
                f"{reviewer} disagrees with another reviewer on {len(disputed)} words, such as "
                f"{disputed[0]}: settle those, or apply one review at a time"
            )
        labels |= review

    def corrected(analysis: Analysis) -> Analysis:
        found = [(word, labels.get(key_of(analysis, word))) for word in analysis.words]
        words = [w if x is None else replace(w, metaphor=x, reviewed=True) for w, x in found]
        return replace(analysis, words=words)

    return list(map(corrected, analyses))


def _from_sheet(analyses: list[Analysis], path: Path, faults: list[str]) -> Review:
    words = {key_of(a, word): (a, word) for a in analyses for word in a.words}
    review: Review = {}
    for row in read_sheet(path):
        if row.key not in words or not same_context(row.context, context_of(*words[row.key])):
            faults.append(f"{row.place} no longer matches its text")
        elif review.setdefault(row.key, bool(row.label)) != bool(row.label):
            faults.append(f"{row.place} contradicts an earlier row")
    return review


def _from_label_studio(
    analyses: list[Analysis], path: Path, faults: list[str]
) -> dict[str, Review]:
    """A submitted annotation covers its whole text, so the words that it leaves out are literal."""
    by_id = {str(analysis.id): analysis for analysis in analyses}
    reviews: dict[str, Review] = {}
    try:
        for number, task in enumerate(json.loads(read_text(path)), 1):
            analysis = by_id.get(str(task["data"]["text_id"]))
            for reviewer, regions in _annotations(task):
                text = task["data"]["text"]
                if (
                    analysis is None
                    or shown_text(analysis.text) != text
                    or not all(_fits(region, text) for region in regions)
                ):
                    faults.append(f"{path}, task {number} no longer matches its text")
                    break
                marked = {at for region in regions for at in range(region["start"], region["end"])}
                review = reviews.setdefault(f"{path}:{reviewer}", {})
                for word in analysis.words:
                    review[key_of(analysis, word)] = not marked.isdisjoint(
                        range(word.start, word.end)
                    )
    except (KeyError, TypeError, json.JSONDecodeError) as error:
        raise DeepMetError(
            f"{path} is not Label Studio's full JSON export of DeepMet's tasks ({error!r})"
        ) from error
    return reviews


def _annotations(task: dict[str, Any]) -> Iterator[tuple[Any, list[dict[str, Any]]]]:
    """Each annotator, with the regions that they labelled as metaphor. A skip is no review."""
    for annotation in task.get("annotations", ()):
        if not annotation.get("was_cancelled"):
            who = annotation.get("completed_by")
            values = [item["value"] for item in annotation["result"] if item["type"] == "labels"]
            regions = [value for value in values if LABEL in map(str.lower, value["labels"])]
            yield who["id"] if isinstance(who, dict) else who, regions


def _fits(region: dict[str, Any], text: str) -> bool:
    """Label Studio writes a line break in a region's text as \\n."""
    own = text[region["start"] : region["end"]]
    return (
        bool(own)
        and region.get("text", own).replace("\\n", " ").split() == own.replace("\\n", " ").split()
    )
