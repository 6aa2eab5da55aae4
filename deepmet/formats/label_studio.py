"""Label Studio tasks, with the model's verdicts as predictions."""

import json
import re
from collections.abc import Iterable
from typing import Any, BinaryIO

from deepmet.analysis import Analysis
from deepmet.files import as_text

LABEL = "metaphor"


def shown_text(text: str) -> str:
    """The text at the same length, without what shifts Label Studio's offsets: \\r and emoji."""
    return re.sub(r"[\ud800-\udfff\U00010000-\U0010ffff]", "\ufffd", text.replace("\r", " "))


def write(analyses: Iterable[Analysis], stream: BinaryIO) -> None:
    """A JSON list with a task for each text."""
    with as_text(stream) as out:
        json.dump(list(map(_task, analyses)), out, ensure_ascii=False)
        out.write("\n")


def _task(analysis: Analysis) -> dict[str, Any]:
    text = shown_text(analysis.text)
    regions = [
        {
            "id": f"w{word.start}",
            "from_name": "label",
            "to_name": "text",
            "type": "labels",
            "value": {
                "start": word.start,
                "end": word.end,
                "text": text[word.start : word.end],
                "labels": [LABEL],
                "score": word.score,
            },
        }
        for word in analysis.metaphors
    ]
    return {
        "data": {**analysis.columns, "text": text, "text_id": str(analysis.id)},
        "predictions": [{"model_version": str(analysis.model), "result": regions}],
    }
