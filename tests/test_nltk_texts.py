"""The script that gathers a student's unlabelled text."""

import json

import pytest
from helpers import ROOT, run_python

from deepmet.corpora.store import Corpus

FILES = {
    "abc/a.txt": "The café shut.\nNobody came.",
    "state_union/a.txt": "We are strong.",
    "europarl_raw/english/a.en": "It is Europe ' s turn .",
    "movie_reviews/pos/a.txt": "it soars , then sinks .",
    "subjectivity/a.5000": "a boy runs .",
    **{f"gutenberg/{name}-a.txt": "It\nrained." for name in "austen carroll chesterton".split()},
    "gutenberg/edgeworth-a.txt": "It\nrained.",
}


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_text_is_as_typed_and_holds_no_sentence_of_the_corpus(corpus, tmp_path, encoding):
    tested = max(Corpus.load(corpus).triples("test")["sentence"], key=len)
    examples = {9: "She said , ` Go &quot; .", 4: "It did n't last .", 6: f"And {tested.upper()}"}
    sentences = (f'<sentence aPos="{at}"><text>{x}</text></sentence>' for at, x in examples.items())
    unit = f'<lexUnit xmlns="urn:frames"><subCorpus>{"".join(sentences)}</subCorpus></lexUnit>'
    for name, text in {**FILES, "framenet_v17/lu/lu1.xml": unit}.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text, encoding="utf-8" if ".xml" in name else encoding)
    installed = {"PYTHONPATH": str(ROOT)}
    run_python("examples/nltk_texts.py", tmp_path, tmp_path / "out.jsonl", corpus, env=installed)
    rows = map(json.loads, (tmp_path / "out.jsonl").read_text().splitlines())
    texts = {row["id"]: row["text"] for row in rows}
    assert texts["abc/a.txt"] == "The café shut.\n\nNobody came."
    assert texts["europarl_raw/english/a.en"] == "It is Europe's turn."
    assert texts["framenet_v17"] == "It didn't last.\n\nShe said, “Go\"."
