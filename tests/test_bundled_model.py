"""The models in the package. Their encoders are downloaded once."""

import json

import pytest
from helpers import ROOT, TEXT, cli, run_python, scores
from huggingface_hub import ModelCard
from local_hub import LocalHub

from deepmet import Detector
from deepmet.models.loading import WEIGHTS


@pytest.fixture(scope="module")
def english():
    return Detector.from_pretrained()


@pytest.fixture(scope="module")
def russian():
    return Detector.from_pretrained(lang="ru")


def test_it_tells_a_metaphor_from_a_literal_use(english):
    analysis = english("Inflation devoured their savings.")
    assert [word.text for word in analysis.metaphors] == ["devoured"]
    assert [word.pos for word in analysis.words] == ["NOUN", "VERB", "PRON", "NOUN"]
    literal, figurative = english.pipe(["She climbed the ladder.", "House prices climbed."])
    assert literal.words[1].score < english.alpha < figurative.words[2].score


def test_a_headline_scores_as_the_plain_sentence(english):
    text = "Inflation devours the savings of a nation"
    plain, *headlines = english.pipe([text, text.title(), text.upper()])
    for headline in headlines:
        assert scores(headline) == pytest.approx(scores(plain), abs=1e-4)
    assert [headline.metaphors[0].text for headline in headlines] == ["Devours", "DEVOURS"]


def test_in_russian_too_and_for_verbs_that_its_corpus_lacks(russian):
    analysis = russian("Цены взлетели. Самолёт взлетел. Он сказал, что был дома.")
    assert [word.text for word in analysis.metaphors] == ["взлетели"]
    assert analysis.verbal_metaphor_sentences == [0]


def test_and_for_a_verb_that_the_projects_examples_lack_too(russian):
    analysis = russian("Цены подскочили. Мальчик подскочил. Он сказал, что был дома.")
    assert [word.text for word in analysis.metaphors] == ["подскочили"]
    assert analysis.verbal_metaphor_sentences == [0]


def test_russian_spelling_changes_no_score(russian):
    typed, clean = russian.pipe(["Инфля\u0301ция cъeлa всё.", "Инфляция съела все."])
    assert scores(typed) == pytest.approx(scores(clean), abs=1e-4)
    assert [word.text for word in typed.metaphors] == ["cъeлa"]


def test_the_russian_page_shows_real_output(russian):
    text = (ROOT / "examples/russian/text.txt").read_text(encoding="utf-8")
    shown = "".join(f"[{run}]" if word else run for run, word in russian(text).runs())
    assert shown in (ROOT / "docs/russian.md").read_text(encoding="utf-8")


@pytest.mark.parametrize(("name", "lang"), [("english", "en"), ("russian", "ru")])
def test_its_card_holds_its_own_outputs(name, lang, request):
    for example in ModelCard.load(WEIGHTS / lang / "README.md").data.widget:
        words = request.getfixturevalue(name)(example["text"]).metaphors
        found = [{"label": w.text, "score": pytest.approx(w.score, abs=1e-3)} for w in words]
        assert example["output"] == (found or {"text": "no metaphor"})


def test_the_readme_shows_what_the_command_prints_and_a_warm_cache_needs_no_network(english):
    hub = LocalHub()
    done = run_python("-m", "deepmet", "tag", "examples/text.txt", env={"HF_ENDPOINT": hub.url})
    hub.shutdown()
    assert (hub.requests, done.stderr) == ([], "")
    assert "[devoured]" in done.stdout
    assert done.stdout in (ROOT / "README.md").read_text(encoding="utf-8")


def test_without_its_encoder_it_says_so(tmp_path):
    env = {"HF_HOME": str(tmp_path), "HF_HUB_CACHE": str(tmp_path), "HF_HUB_OFFLINE": "1"}
    done = run_python("-m", "deepmet", "tag", "examples/text.txt", env=env, check=False)
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (1, "", 1)
    assert "FacebookAI/roberta-base" in done.stderr


def test_it_exports_as_a_single_model(english, capsys, tmp_path):
    assert cli(capsys, "export", tmp_path / "repo")[0] == 0
    assert json.loads((tmp_path / "repo/config.json").read_text())["architectures"] == [
        "DeepMetModel"
    ]
    exported = Detector.from_pretrained(tmp_path / "repo")
    assert scores(exported(TEXT)) == pytest.approx(scores(english(TEXT)), abs=1e-4)


def test_the_weights_stay_small():
    assert 0 < sum(file.stat().st_size for file in WEIGHTS.rglob("*.safetensors")) < 40e6
