"""Push and load with the real Hub client, against a server on loopback."""

import json
from pathlib import Path

import pytest
from helpers import ROOT, TEXT, launch_two, run_python, scores, train_flags, weights
from local_hub import READ_TOKEN, TOKEN, LocalHub, Repo

from deepmet import DeepMetError, Detector
from deepmet.corpora.passages import assign_folds, targets
from deepmet.corpora.store import Corpus
from deepmet.evaluation.scoring import load_scores, score_triples
from deepmet.publishing.hub import Hub

PUSH = "--folds 0 1 --lora_rank 2 --push_to_hub --hub_model_id tiny"
REPOS = ["someone/tiny", "someone/tiny-fold-0", "someone/tiny-fold-1"]


@pytest.fixture
def hub():
    server = LocalHub()
    yield server
    server.shutdown()
    server.server_close()


def test_push_fail_push_again_and_load_by_id(hub, encoder, corpus, tmp_path):
    run, env = tmp_path / "run", hub.environment(tmp_path / "author")
    command = ["train.py", *train_flags(encoder, corpus, run, PUSH)]
    hub.failing = {"someone/tiny-fold-0"}
    failed = run_python(*command, env=env, check=False)
    assert failed.returncode == 1
    assert "run the same command again" in failed.stderr.splitlines()[-1]
    assert [len(hub.repos[name].commits) for name in REPOS] == [1, 1, 2]

    hub.failing = set()
    assert "Training" not in run_python(*command, env=env).stderr
    assert [(len(hub.repos[name].commits), hub.repos[name].private) for name in REPOS] == [
        (2, True)
    ] * 3
    assert hub.repos[REPOS[1]].files["model.safetensors"] == weights(run / "fold-0")
    ensemble = hub.repos[REPOS[0]].files
    assert not [name for name in ensemble if name.endswith((".safetensors", ".csv"))]
    assert not [name for name, data in ensemble.items() if str(tmp_path).encode() in data]
    pins = [{"repo": name, "revision": hub.repos[name].head} for name in REPOS[1:]]
    assert json.loads(ensemble["config.json"])["folds"] == pins

    # A later commit to a fold does not reach the ensemble, whose revisions are pinned.
    hub.repos[REPOS[2]].commit({"model.safetensors": b"changed"})
    expected = [scores(Detector.from_pretrained(path)(TEXT)) for path in (run, run / "fold-0")]
    env = hub.environment(tmp_path / "reader", READ_TOKEN)
    (tmp_path / "text.txt").write_text(TEXT)
    for offline in "01":
        hub.requests.clear()
        env["HF_HUB_OFFLINE"] = offline
        done = run_python(ROOT / "tests/stranger.py", TEXT, *REPOS[:2], env=env, cwd=tmp_path)
        for found, wanted in zip(json.loads(done.stdout), expected, strict=True):
            assert found["words"] == pytest.approx(wanted, abs=1e-4)
    tag = ["-m", "deepmet", "tag", tmp_path / "text.txt", "--format", "jsonl", "--model", REPOS[0]]
    words = json.loads(run_python(*tag, env=env).stdout)["words"]
    assert [word["score"] for word in words] == pytest.approx(expected[0], abs=1e-4)
    assert hub.requests == []

    del hub.repos[REPOS[2]]
    missing = run_python(*tag, env=hub.environment(tmp_path / "late"), check=False)
    assert (missing.returncode, missing.stdout, missing.stderr.count("\n")) == (1, "", 1)
    assert "the fold someone/tiny-fold-1" in missing.stderr


def test_an_encoder_downloads_with_a_timeout_that_means_never(hub, encoder, tmp_path):
    files = {file.name: file.read_bytes() for file in encoder.iterdir()}
    repo = hub.repos["someone/encoder"] = Repo(private=False)
    repo.commit(files)
    code = (
        "from deepmet.models.encoders import Encoder; "
        f"print(Encoder.fetch('someone/encoder', '{repo.head}').folder)"
    )
    env = hub.environment(tmp_path) | {"HF_HUB_ETAG_TIMEOUT": "1500000000"}
    folder = Path(run_python("-c", code, env=env).stdout.strip())
    assert weights(folder) == files["model.safetensors"]


def test_bad_credentials_fail_before_training(hub, encoder, corpus, tmp_path):
    flags = train_flags(encoder, corpus, tmp_path / "run", PUSH)
    done = run_python("train.py", *flags, env=hub.environment(tmp_path, "wrong"), check=False)
    assert done.returncode == 1
    assert done.stderr.startswith("train.py: error: cannot log in to the Hub")
    assert done.stderr.count("\n") == 1


@pytest.mark.parametrize(
    ("token", "private", "config", "message"),
    [
        (READ_TOKEN, True, None, "cannot create someone/tiny"),
        (TOKEN, False, None, "is public"),
        (TOKEN, True, {"run_id": "other"}, "holds something else"),
        (TOKEN, True, {"run_id": "ours", "folds": [{"repo": "someone/tiny-fold-7"}]}, "shrink"),
    ],
)
def test_a_push_that_would_fail_leak_or_replace_is_refused(
    hub, tmp_path, monkeypatch, token, private, config, message
):
    monkeypatch.setattr("huggingface_hub.constants.ENDPOINT", hub.url)
    files = hub.url + "/{repo_id}/resolve/{revision}/{filename}"
    monkeypatch.setattr("huggingface_hub.constants.HUGGINGFACE_CO_URL_TEMPLATE", files)
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", False)
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(tmp_path))
    hub.repos["someone/tiny"] = Repo(private)
    if config:
        hub.repos["someone/tiny"].commit({"config.json": json.dumps(config).encode()})
    with pytest.raises(DeepMetError, match=message):
        Hub("tiny", token, private=True).check("ours", ["fold-0"])


def test_two_processes_score_each_word_once_and_push_once(hub, encoder, corpus, tmp_path):
    options = PUSH + " --per_device_eval_batch_size 3 --hub_private_repo false"
    flags = train_flags(encoder, corpus, tmp_path / "run", options)
    run_python(
        *launch_two(),
        "train.py",
        *flags,
        env=hub.environment(tmp_path) | {"GLOO_SOCKET_IFNAME": "lo"},
    )
    assert json.loads((tmp_path / "run/run.json").read_text())["processes"] == 2
    commits = [request for request in hub.requests if "/commit/" in request]
    assert commits == [f"POST /api/models/{name}/commit/main" for name in (*REPOS[1:], REPOS[0])]
    assert not any(repo.private for repo in hub.repos.values())

    triples = Corpus.load(corpus).triples("train")
    held_out = triples[assign_folds(triples, 3, seed=42) == 1]
    saved = load_scores(tmp_path / "run/out_of_fold/fold-1.csv")
    assert saved["id"].tolist() == targets(held_out)["id"].tolist()
    again = score_triples(Detector.from_pretrained(tmp_path / "run/fold-1").pipeline, held_out)
    assert saved["score"].tolist() == pytest.approx(again["score"].tolist(), abs=1e-4)
