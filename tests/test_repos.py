"""Model repos in folders: export, cards, loading without this project, and the endpoint."""

import json
import shutil

import numpy as np
import pytest
from helpers import ROOT, TEXT, cli, run_python, scores
from huggingface_hub import ModelCard
from safetensors.torch import load_file, save_file

from deepmet import DeepMetError, Detector


def as_stranger(tmp_path, *repos, **env):
    env = {"HF_HOME": str(tmp_path / "home"), "HF_HUB_OFFLINE": "1", **env}
    done = run_python(ROOT / "tests/stranger.py", TEXT, *repos, env=env, cwd=tmp_path)
    return json.loads(done.stdout)


def test_repos_load_without_this_project(capsys, passage_run, query_run, tmp_path):
    # The two exports share a name and their code, which transformers takes for one module.
    single, ensemble = tmp_path / "a/model", tmp_path / "b/model"
    for source, folder in ((passage_run / "adapters/fold-0", single), (passage_run, ensemble)):
        assert cli(capsys, "export", folder, "--model", source)[0] == 0
    repos = [single, ensemble, query_run / "fold-1", query_run]
    found = as_stranger(tmp_path, *repos)
    assert [one["class"] for one in found] == ["DeepMetModel", "DeepMetEnsemble"] * 2
    for one, source in zip(
        found, [passage_run / "adapters/fold-0", passage_run, *repos[2:]], strict=True
    ):
        detector = Detector.from_pretrained(source)
        assert one["words"] == pytest.approx(scores(detector(TEXT)), abs=1e-4)
        assert one["alpha"] == detector.alpha


def test_auto_model_needs_no_spacy(passage_run, tmp_path):
    repos = [passage_run / "fold-0", passage_run / "fold-1", passage_run]
    *folds, ensemble = (one["tokens"] for one in as_stranger(tmp_path, *repos, WITHOUT_SPACY="1"))
    assert ensemble == pytest.approx(np.mean(folds, axis=0), abs=1e-5)


def drop_a_weight(folder):
    tensors = load_file(folder / "model.safetensors")
    del tensors["classifier.bias"]
    save_file({name: tensor.clone() for name, tensor in tensors.items()}, folder / "other")
    (folder / "other").replace(folder / "model.safetensors")


def change_the_run(folder):
    config = json.loads((folder / "config.json").read_text())
    (folder / "config.json").write_text(json.dumps(config | {"run_id": "another"}))


@pytest.mark.parametrize(
    ("harm", "message"),
    [
        (shutil.rmtree, "no config.json"),
        (lambda folder: (folder / "model.safetensors").unlink(), "model.safetensors"),
        (drop_a_weight, "lacks 1 weights"),
        (change_the_run, "differs from the others in run_id"),
    ],
)
def test_a_bad_fold_is_an_error_never_a_smaller_ensemble(passage_run, tmp_path, harm, message):
    folder = shutil.copytree(passage_run, tmp_path / "run")
    harm(folder / "fold-1")
    with pytest.raises(DeepMetError, match=f"fold fold-1 .*{message}"):
        Detector.from_pretrained(folder)


def test_a_missing_tokenizer_is_an_error(passage_run, tmp_path):
    folder = shutil.copytree(passage_run / "fold-0", tmp_path / "fold")
    (folder / "tokenizer.json").unlink()
    with pytest.raises(ValueError, match="tokenizer"):
        Detector.from_pretrained(folder)


@pytest.mark.parametrize("name", ["", "fold-0", "adapters/fold-0", "merged-0-1"])
def test_the_card_tells_what_the_run_measured_and_the_model_says(passage_run, name):
    folder = passage_run / name
    card = ModelCard.load(folder / "README.md")
    results = json.loads((folder / "training.json").read_text())["results"]
    assert [r.metric_value for r in card.data.eval_results if r.metric_type == "f1"] == [
        round(result["f1"], 4) for result in results
    ]
    assert results[-1]["split"] == "test"
    detector = Detector.from_pretrained(folder)
    for example in card.data.widget:
        words = detector(example["text"]).metaphors
        expected = [{"label": w.text, "score": pytest.approx(w.score, abs=1e-4)} for w in words]
        assert example["output"] == (expected or {"text": "no metaphor"})
    assert card.data.license_name == "non-commercial"
    assert "| `learning_rate` | 0.01 |" in card.text
    assert str(passage_run.parent.parent) not in str(card)


def test_the_endpoint_handler(passage_run, tmp_path, detector):
    request = {
        "inputs": ["Time flew.", {"text": TEXT, "query": "roses"}],
        "parameters": {"alpha": 0},
    }
    code = f"import handler, json; print(json.dumps(handler.EndpointHandler('.')({request})))"
    env = {"HF_HOME": str(tmp_path), "HF_HUB_OFFLINE": "1", "PYTHONDONTWRITEBYTECODE": "1"}
    answer = json.loads(run_python("-c", code, cwd=passage_run / "fold-0", env=env).stdout)
    assert answer == detector.pipeline(request["inputs"], alpha=0)


def test_export_overwrites_nothing(capsys, passage_run, monkeypatch):
    monkeypatch.delenv("DEEPMET_TRACEBACK", raising=False)
    assert "already exists" in cli(capsys, "export", passage_run, "--model", passage_run)[2]
