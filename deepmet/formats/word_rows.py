"""A study as a table, with a row for each word."""

import json
from collections.abc import Iterable, Iterator
from typing import Any

from deepmet.analysis import Analysis
from deepmet.lemmas import lemma

OWN_COLUMNS = """id word lemma pos score metaphor reviewed start end sentence_number sentence
    model model_version alpha backend sentence_has_verbal_metaphor""".split()


def word_rows(analyses: Iterable[Analysis]) -> Iterator[list[Any]]:
    """The header, and then each word with its sentence, its model and its text's own columns."""
    analyses = list(analyses)
    names = list(dict.fromkeys(name for analysis in analyses for name in analysis.columns))
    yield OWN_COLUMNS + [f"text_{name}" if name.lower() in OWN_COLUMNS else name for name in names]
    for analysis in analyses:
        model = analysis.model
        shared = [model.name, model.version, model.alpha, model.backend]
        columns = [plain(analysis.columns.get(name)) for name in names]
        holding = set(analysis.verbal_metaphor_sentences)
        for word in analysis.words:
            left, right = analysis.around(word)
            yield [
                *(
                    plain(analysis.id),
                    word.text,
                    lemma(word.text, word.pos, model.language),
                    word.pos,
                ),
                *(word.score, int(word.metaphor), int(word.reviewed), word.start, word.end),
                *(word.sentence, left + word.text + right, *shared),
                *(int(word.sentence in holding), *columns),
            ]


def plain(value: Any) -> Any:
    """A JSON value as one cell."""
    return json.dumps(value, ensure_ascii=False) if isinstance(value, dict | list) else value
