"""`Detector` and the pipeline."""

import itertools
import random
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from datasets import Dataset
from helpers import TEXT, scores
from hypothesis import given
from hypothesis import strategies as st
from transformers.pipelines.pt_utils import KeyDataset

import processing_deepmet
from deepmet import Detector

TEXTS = ["Time flew.", "", TEXT, "...", "Go 😀  home,\r\nnow", TEXT * 5]


def same(first, second):
    return first == pytest.approx(second, abs=1e-4)


@given(st.text() | st.text(st.sampled_from("ab .,’\n\xa0😀ﬁ\u0301\xad\u200b\x00")))
def test_offsets_slice_to_their_words(detector, text):
    analysis = detector(text)
    assert analysis.text == text
    for word in analysis.words:
        assert text[word.start : word.end] == word.text
        assert word.metaphor == (word.score is not None and word.score >= detector.alpha)


@pytest.mark.parametrize("run", ["passage_run", "query_run"])
def test_rows_never_influence_one_another(run, request):
    detector = Detector.from_pretrained(request.getfixturevalue(run))
    alone = {text: scores(detector(text)) for text in TEXTS}
    assert alone[""] == alone["..."] == []
    texts = random.Random(0).sample(TEXTS * 2, 12)
    for text, analysis in zip(texts, detector.pipe(texts), strict=True):
        assert same(scores(analysis), alone[text])


@pytest.mark.parametrize(
    "text", ["It flew. " * 900, "and so on " * 900, "see " + "x" * 5000 + " now", "a \ud83d b"]
)
def test_text_is_scored_to_its_end(detector, text, monkeypatch):
    monkeypatch.setattr(processing_deepmet, "PASSAGE_CHARACTERS", 6000)
    words = detector(text).words
    assert [word.text for word in words] == [w.strip(".") for w in text.split() if w[0].isalpha()]
    assert all(0 <= word.score <= 1 for word in words)


def test_how_a_text_is_typed_does_not_move_its_scores(detector):
    plain = '"It\'s a fine café," she said. Time flew.'
    fancy = "\ufeff “It’s a\xa0ﬁne cafe\u0301,”  she\r\nsa\xadid.\tTime flew.\n"
    assert same(scores(detector(fancy)), scores(detector(plain)))


def test_a_word_in_an_unknown_script_has_no_score(detector, caplog):
    words = detector("Time летит 42", alpha=0).words
    assert [(w.score is None, w.metaphor) for w in words] == [(0, 1), (1, 0), (0, 1)]
    assert len(caplog.records) == 1


def test_the_ensemble_is_the_mean_of_its_folds(passage_run):
    folds = [scores(Detector.from_pretrained(passage_run / f"fold-{n}")(TEXT)) for n in (0, 1)]
    assert not same(*folds)
    assert same(scores(Detector.from_pretrained(passage_run)(TEXT)), np.mean(folds, axis=0))


def test_a_score_equal_to_alpha_is_a_metaphor(detector):
    best = max(detector(TEXT).words, key=lambda word: word.score)
    assert [word.start for word in detector(TEXT, alpha=best.score).metaphors] == [best.start]


@pytest.mark.parametrize("alpha", [-0.1, 30, float("nan"), "0.3", True])
def test_a_bad_alpha_is_refused(detector, alpha):
    for tag in (detector, detector.pipeline):
        with pytest.raises(ValueError, match="alpha must be"):
            tag("Go.", alpha=alpha)


def test_words_and_texts_are_not_confused(detector):
    with pytest.raises(TypeError, match=r"detector\.pipe"):
        detector(["Time", "flew"])
    with pytest.raises(TypeError, match="many texts"):
        detector.pipe("Time flew")
    with pytest.raises(TypeError, match="text 1 must be a string"):
        list(detector.pipe(["Go", None]))


def test_streams_are_lazy(detector):
    assert next(detector.pipe(itertools.repeat("Go."))).text == "Go."
    assert next(detector.pipeline(itertools.repeat("Go."), alpha=0))[0]["word"] == "Go"


def test_threads_can_share_a_detector(detector):
    texts = [TEXT * (1 + n % 3) for n in range(24)]
    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(detector, texts)) == list(map(detector, texts))


def test_the_pipeline_agrees_with_the_detector(detector):
    expected = [
        {
            "entity_group": "metaphor",
            "word": w.text,
            "start": w.start,
            "end": w.end,
            "score": w.score,
        }
        for w in detector(TEXT, alpha=0.1).metaphors
    ]
    assert expected
    assert detector.pipeline(TEXT, alpha=0.1) == expected
    assert len(detector.pipeline(TEXT, ignore_labels=[])) == len(detector(TEXT).words)
    assert detector.pipeline([]) == detector.pipeline("") == []


def test_the_pipeline_takes_datasets(detector):
    data = Dataset.from_dict({"text": TEXTS})
    expected = detector.pipeline(TEXTS, alpha=0)
    for stream in (data, data["text"], data.to_iterable_dataset(), KeyDataset(data, "text")):
        assert list(detector.pipeline(stream, alpha=0)) == expected


@pytest.mark.parametrize("run", ["passage_run", "query_run"])
def test_each_occurrence_of_a_query_is_answered(run, request):
    detector = Detector.from_pretrained(request.getfixturevalue(run))
    answers = detector.pipeline(TEXT, query="devoured", alpha=1)
    words = [word for word in detector(TEXT).words if word.text == "devoured"]
    assert [(a["entity_group"], a["start"]) for a in answers] == [
        ("literal", w.start) for w in words
    ]
    assert same([a["score"] for a in answers], [word.score for word in words])
    for phrase in ("weak point", "dinner. The roses"):
        assert [a["word"] for a in detector.pipeline({"text": TEXT, "query": phrase})] == [phrase]
    with pytest.raises(ValueError, match="'devour' does not occur"):
        detector.pipeline(TEXT, query="devour")
