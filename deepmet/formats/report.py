"""One self-contained HTML page: the counts, a concordance, and the texts highlighted by score."""

import base64
import hashlib
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, BinaryIO

from jinja2 import Environment

from deepmet.analysis import Analysis
from deepmet.lemmas import lemma
from deepmet.study.counts import column_value, count, frequent_lemmas

FOLDER = Path(__file__).parent
PAGE_WORDS = 2_000
# A column with more values than this is no grouping, and the table of texts stops here too.
MOST_GROUPS = 100


def write(analyses: Iterable[Analysis], stream: BinaryIO) -> None:
    """Write the page. The texts go in as data, and only its own script may run."""
    analyses = list(analyses)
    columns = dict.fromkeys(name for analysis in analyses for name in analysis.columns)
    groupings = [
        name
        for name in columns
        if 1 < len({column_value(a, name) for a in analyses}) <= MOST_GROUPS
    ]
    groupings += ["pos", "text"] if len(analyses) <= MOST_GROUPS else ["pos"]
    script = (FOLDER / "report.js").read_text(encoding="utf-8")
    template = Environment(autoescape=True).from_string((FOLDER / "report.html").read_text("utf-8"))
    page = template.render(
        total=count(analyses)[0],
        texts=len(analyses),
        models=sorted({str(analysis.model) for analysis in analyses}),
        reviewed=sum(word.reviewed for analysis in analyses for word in analysis.words),
        tables={name: count(analyses, by=name) for name in groupings},
        most_groups=MOST_GROUPS,
        lemmas=frequent_lemmas(analyses),
        pages=[page for analysis in analyses for page in _pages(analysis)],
        script=script,
        script_digest=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    )
    stream.write(page.encode("utf-8", "replace"))


def _pages(analysis: Analysis) -> Iterator[dict[str, Any]]:
    """A text in pages. A run is plain text, or [word, score, lemma, POS, reviewed]."""
    starts = [
        0,
        *(analysis.sentences[word.sentence][0] for word in analysis.words[::PAGE_WORDS][1:]),
    ]
    starts = sorted(set(starts))
    words = iter(analysis.metaphors)
    word = next(words, None)
    for number, (at, end) in enumerate(zip(starts, [*starts[1:], len(analysis.text)], strict=True)):
        runs: list[Any] = []
        while word and word.start < end:
            base = lemma(word.text, word.pos, analysis.model.language)
            runs += [
                analysis.text[at : word.start],
                [word.text, word.score, base, word.pos, word.reviewed],
            ]
            at, word = word.end, next(words, None)
        part = f" ({number + 1} of {len(starts)})" if len(starts) > 1 else ""
        about = "; ".join(f"{name}: {value}" for name, value in analysis.columns.items())
        yield {
            "id": str(analysis.id),
            "part": part,
            "about": about,
            "runs": [*runs, analysis.text[at:end]],
        }
