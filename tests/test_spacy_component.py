import shutil

import pytest
import spacy
from helpers import TEXT, scores

import deepmet.spacy_component  # noqa: F401 - an installed package is found by its entry point


def make(model, **config):
    nlp = spacy.blank("en")
    nlp.add_pipe("deepmet", config={"model": str(model), **config})
    return nlp


def token_scores(doc):
    return [token._.metaphor_score for token in doc if token._.metaphor_score is not None]


def test_tokens_take_the_scores_of_their_words(passage_run, detector):
    doc = make(passage_run / "fold-0", alpha=0)("A  half-baked plan.")
    a, compound, plan = scores(detector(doc.text))
    assert [token._.metaphor_score for token in doc] == [
        a,
        None,
        compound,
        None,
        compound,
        plan,
        None,
    ]
    assert [token.text for token in doc if token._.is_metaphor] == ["A", "half", "baked", "plan"]
    assert [span.text for span in doc.spans["metaphors"]] == ["A", "half-baked", "plan"]


def test_pipe_scores_in_one_batch(passage_run, detector, monkeypatch):
    nlp, texts = make(passage_run / "fold-0"), [TEXT, "", "Time flew."]
    expected = [pytest.approx(scores(detector(text)), abs=1e-4) for text in texts]
    calls, pipeline = [], nlp.get_pipe("deepmet").detector.pipeline
    score = pipeline.score
    monkeypatch.setattr(pipeline, "score", lambda passages: calls.append(1) or score(passages))
    assert list(map(token_scores, nlp.pipe(texts))) == expected
    assert len(calls) == 1


@pytest.mark.parametrize("name", ["fold-0", "adapters/fold-0"])
def test_a_saved_pipeline_keeps_its_model(passage_run, tmp_path, name):
    nlp = make(shutil.copytree(passage_run / name, tmp_path / "model"), alpha=0.25)
    before = token_scores(nlp(TEXT))
    nlp.to_disk(tmp_path / "nlp")
    shutil.rmtree(tmp_path / "model")
    spacy.load(tmp_path / "nlp").to_disk(tmp_path / "nlp")
    again = spacy.load(tmp_path / "nlp")
    assert token_scores(again(TEXT)) == pytest.approx(before, abs=1e-4)
    assert again.get_pipe("deepmet").detector.alpha == 0.25
