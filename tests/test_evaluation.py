"""Measures, α, and `deepmet evaluate` and `deepmet plot`."""

import json

import pandas as pd
import pytest
from helpers import cli

from deepmet.corpora.store import Corpus
from deepmet.evaluation.metrics import choose_alpha, score_at
from deepmet.evaluation.report import breakdown
from deepmet.evaluation.scoring import load_scores, save_scores, score_triples


def test_the_measures():
    found = score_at(0.5, [0.9, 0.5, 0.7, 0.1, 0.2, 0.3, 0.0], [1, 1, 0, 1, 1, 0, 0])
    assert found == pytest.approx(
        {"accuracy": 4 / 7, "precision": 2 / 3, "recall": 0.5, "f1": 4 / 7}
    )
    assert score_at(0.5, [0.1], [0]) == {"accuracy": 1, "precision": 0, "recall": 0, "f1": 0}


def test_alpha_has_the_best_f1_and_is_nearest_to_a_half():
    assert choose_alpha([0.05, 0.1, 0.32, 0.9], [0, 0, 1, 1]) == 0.3


def test_parts_and_intervals_are_over_labelled_targets_and_whole_texts():
    scored = pd.DataFrame(
        [("a", "news", "VERB", "verb", 1, 0.9)] * 50
        + [("b", "talk", "NOUN", "all_pos", 1, 0.1)] * 50
        + [("b", "talk", "NOUN", "all_pos", -1, 0.9), ("b", "talk", "ADP", "none", 0, 0.9)],
        columns=["document", "genre", "pos", "track", "label", "score"],
    )
    results = breakdown(scored, 0.5)
    assert [(r["track"], r["group"], r["targets"], r["recall"]) for r in results] == [
        ("All-POS", "all", 100, 0.5),
        ("All-POS", "news", 50, 1),
        ("All-POS", "talk", 50, 0),
        ("All-POS", "nouns", 50, 0),
        ("All-POS", "verbs", 50, 1),
        ("Verb", "all", 50, 1),
    ]
    assert results[0]["intervals"]["recall"] == [0, 1]
    assert results[1]["intervals"] is None


def test_raw_text_gives_the_corpus_words_their_scores(detector, corpus):
    triples = Corpus.load(corpus).triples("test")
    own, raw, alone = (
        score_triples(detector.pipeline, triples, context)["score"].tolist()
        for context in ("corpus", "raw", "alone")
    )
    assert raw == pytest.approx(own, abs=1e-4)
    assert alone != pytest.approx(own, abs=1e-4)


def test_evaluate(capsys, passage_run, corpus, tmp_path):
    command = ["evaluate", corpus, "--model", passage_run, "--errors", 3]
    files = ["--answers", tmp_path / "answers", "--scores", tmp_path / "scores.csv"]
    summary = json.loads(cli(capsys, *command, *files, "--format", "json")[1])
    recorded = json.loads((passage_run / "training.json").read_text())["results"]
    overall = [result["f1"] for result in summary["results"] if result["by"] == "all"]
    assert overall == [result["f1"] for result in recorded if result["split"] == "test"]
    assert f"{100 * overall[0]:.1f}" in cli(capsys, *command)[1]

    scored = load_scores(tmp_path / "scores.csv")
    verbs = scored[scored["track"] == "verb"]
    expected = [f"{row.id},{int(row.score >= summary['alpha'])}" for row in verbs.itertuples()]
    assert (tmp_path / "answers/verb/answer.txt").read_text().split() == expected
    assert len((tmp_path / "answers/all_pos/answer.txt").read_text().split()) == len(scored)
    gaps = [abs(error["score"] - (error["label"] == "metaphor")) for error in summary["errors"]]
    assert gaps == sorted(gaps, reverse=True)
    assert len(gaps) == 3


def test_an_id_is_no_formula_and_reads_back(tmp_path):
    scored = pd.DataFrame({"id": ["=A1", "'b"], "track": "verb", "label": 1, "score": 0.5})
    save_scores(scored, tmp_path / "s.csv")
    assert "\n'=A1," in (tmp_path / "s.csv").read_text()
    assert load_scores(tmp_path / "s.csv").equals(scored)


@pytest.mark.parametrize(
    ("figure", "label"),
    [
        ("labels", "labelled targets"),
        ("lengths", "sentences"),
        ("pos", "NOUN"),
        ("alpha", "recall"),
    ],
)
def test_plots(capsys, corpus, passage_run, tmp_path, figure, label):
    pytest.importorskip("matplotlib", reason="the plots extra is not installed")
    source = passage_run if figure == "alpha" else corpus
    assert cli(capsys, "plot", figure, source, "-o", tmp_path / "figure.svg")[0] == 0
    assert label in (tmp_path / "figure.svg").read_text()
