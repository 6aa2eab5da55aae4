"""Files of each released format version, which must always open. Never regenerate them."""

import pytest
from helpers import ROOT, scores

from deepmet import Detector, study
from deepmet.corpora.store import Corpus


@pytest.fixture(
    autouse=True, params=sorted(ROOT.glob("tests/stored/format-*")), ids=lambda p: p.name
)
def stored(request, monkeypatch):
    monkeypatch.chdir(request.param)
    return request.param


@pytest.mark.parametrize(
    ("name", "output"),
    [("model", "study"), ("adapter", "study"), ("pruned-adapter", "pruned-study")],
)
def test_a_model_gives_the_scores_that_it_gave(name, output):
    (before,) = study.read(f"{output}.jsonl")
    assert scores(Detector.from_pretrained(name)(before.text)) == pytest.approx(
        scores(before), abs=2e-3
    )


def test_a_corpus(stored):
    triples = Corpus.load(stored / "corpus").triples("train")
    assert triples.loc[triples["label"] == 1, "query"].tolist()[:3] == [
        "flowed",
        "into",
        "collapsed",
    ]
    assert len(triples) == 67


def test_a_review_sheet():
    assert study.read_reviews(study.read("study.jsonl"), "sheet.csv") == {
        "sheet.csv": {"a@6": True}
    }
