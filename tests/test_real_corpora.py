"""Checks on the real corpora, which are skipped where those are absent."""

import json

import pytest
from helpers import ROOT, cli

import preprocess
from deepmet.corpora.passages import TRACKS, targets
from deepmet.corpora.sources import SOURCES
from deepmet.corpora.store import Corpus
from deepmet.corpora.vuamc import TEST_TEXTS
from deepmet.evaluation.metrics import score_at
from deepmet.evaluation.scoring import align, raw_texts
from deepmet.models.loading import WEIGHTS
from pipeline_deepmet import Verdict


@pytest.fixture(scope="module")
def vua(data, english_tagger, tmp_path_factory):
    folder = tmp_path_factory.mktemp("real") / "vua"
    preprocess.main(["--format", "vua", "--input", str(data / "vua"), "--output_dir", str(folder)])
    return Corpus.load(folder)


def test_vua_has_the_shared_tasks_targets(vua):
    train, test = vua.triples("train"), vua.triples("test")
    counts = [
        part["track"].isin(track).sum() for track in TRACKS.values() for part in (train, test)
    ]
    assert counts == [72_611, 22_196, 17_240, 5_873]
    assert len(targets(train)) == 72_611 - 9_220
    assert set(test["document"]) == TEST_TEXTS
    assert not TEST_TEXTS & set(train["document"])


@pytest.mark.parametrize(("name", "count"), [("mohx", 647), ("trofi", 3_737)])
def test_each_sentence_of_a_verb_set_has_one_label(data, name, count):
    sentences = SOURCES[name].read(next((data / name).glob("*.csv")))
    assert [sum(word.label >= 0 for word in s.words) for s in sentences] == [1] * count


def test_the_projects_russian_examples_label_none_of_the_corpus_verbs(data):
    morphology = pytest.importorskip("deepmet.russian.morphology")
    verbs = {sentence.genre for sentence in SOURCES["russian"].read(data / "russian/all_verbs.csv")}
    own = SOURCES["table"].read(ROOT / "recipes/russian-examples.csv")
    labelled = [s.text[w.start : w.end].lower() for s in own for w in s.words if w.label >= 0]
    assert len(verbs) == 20 and len(labelled) > 1_000
    assert verbs.isdisjoint(verb for word in labelled for verb in morphology.verbs_of(word))


def test_raw_text_through_the_command_scores_as_the_card_says(vua, capsys, tmp_path):
    triples = vua.triples("test")
    documents = list(raw_texts(triples))
    (tmp_path / "in.jsonl").write_text(
        "\n".join(json.dumps({"text": text}) for text, _ in documents)
    )
    lines = cli(capsys, "tag", tmp_path / "in.jsonl", "--format", "jsonl")[1].splitlines()
    triples["score"] = [
        score
        for (_, spans), line in zip(documents, lines, strict=True)
        for score in align(spans, [Verdict(**word) for word in json.loads(line)["words"]])
    ]
    recorded = json.loads((WEIGHTS / "en/training.json").read_text())["results"]
    for track in TRACKS:
        (result,) = (r for r in recorded if (r["split"], r["track"]) == ("test", track))
        rows = targets(triples, track)
        f1 = score_at(result["alpha"], rows["score"], rows["label"])["f1"]
        assert f1 == pytest.approx(result["f1"], abs=0.003)
