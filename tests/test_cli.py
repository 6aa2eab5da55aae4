"""The `deepmet` command."""

import io
import json
import shutil

import pytest
from helpers import TEXT, cli, run_python


@pytest.fixture
def tag(capsys, passage_run, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("DEEPMET_TRACEBACK", raising=False)
    (tmp_path / "a.txt").write_text(TEXT)
    return lambda *flags: cli(capsys, "tag", "--model", passage_run / "fold-0", *flags)


def test_json_lines_has_a_line_for_each_document(tag, tmp_path, detector):
    rows = [{"id": 7, "text": "Go\u2028now \ud83d"}, {"id": "empty", "text": ""}, {"Text": "Hi"}]
    (tmp_path / "b.jsonl").write_text("\n\n".join(map(json.dumps, rows)))
    status, out, err = tag("a.txt", "b.jsonl", "--format", "jsonl")
    lines = list(map(json.loads, out.splitlines()))
    assert (status, err) == (0, "")
    assert [line["id"] for line in lines] == ["a.txt", 7, "empty", "b.jsonl:5"]
    assert [line["text"] for line in lines] == [TEXT, rows[0]["text"], "", "Hi"]
    assert lines[2]["words"] == []
    assert lines[0]["words"][1] == {
        **{"text": "devoured", "start": 10, "end": 18, "sentence": 0},
        **{key: getattr(detector(TEXT).words[1], key) for key in ("pos", "metaphor")},
        "score": pytest.approx(detector(TEXT).words[1].score, abs=1e-4),
    }


def test_highlighting_leaves_text_as_text(tag, monkeypatch):
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(b"Go, [red] \x1b :smile:")))
    assert tag("-", "--alpha", "0") == (0, "[Go], [[red]] \ufffd :[smile]:\n", "")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize(
    "text", ["", "Hi", "The café’s “prices” — £5 — climbed.\r\n", "‘ No .", "It was a naïve idea."]
)
def test_common_encodings_give_the_same_text(tag, tmp_path, encoding, text):
    (tmp_path / "b.txt").write_bytes(text.encode(encoding))
    assert json.loads(tag("b.txt", "--format", "jsonl")[1])["text"] == text


def test_a_folder_is_read_in_order_and_the_rest_is_listed(tag, tmp_path):
    (tmp_path / "in/deep").mkdir(parents=True)
    for name in ("b.TXT", "deep/a.txt", ".hidden.txt", "photo.png"):
        (tmp_path / "in" / name).write_text("Go")
    status, out, err = tag("in", "-o", "out.jsonl")
    lines = (tmp_path / "out.jsonl").read_text().splitlines()
    assert [json.loads(line)["id"] for line in lines] == ["in/b.TXT", "in/deep/a.txt"]
    assert (status, out, err) == (0, "", "Left out of in: .hidden.txt, photo.png\n")


def test_nothing_is_overwritten_unasked(tag, tmp_path):
    (tmp_path / "out.txt").write_text("mine")
    assert "already exists" in tag("a.txt", "-o", "out.txt")[2]
    assert (tmp_path / "out.txt").read_text() == "mine"
    assert "also an input" in tag("a.txt", "-o", "a.txt", "--overwrite")[2]
    assert tag("a.txt", "-o", "out.txt", "--overwrite", "--alpha", "1")[0] == 0
    assert (tmp_path / "out.txt").read_text() == (tmp_path / "a.txt").read_text() == TEXT


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("missing.txt", "missing.txt: no such file"),
        ("--alpha 2", "alpha must be a number from 0 to 1, not 2.0"),
        ("--alpha high", "--alpha: invalid float value: 'high'"),
        ("--model nowhere", "no model folder nowhere"),
        ("--model .", "no config.json of a DeepMet model"),
        ("--model cut", "cannot load the model cut"),
        ("--lang de", "is a model for 'en', not for 'de'"),
        ("bad.jsonl", "bad.jsonl, line 2: not JSON"),
        ("bad.jsonl --text-column body", 'line 1: there is no string under the key "body"'),
        ("image.txt", "image.txt is not text"),
    ],
)
def test_a_fault_is_one_line_and_leaves_no_output(tag, tmp_path, passage_run, flags, message):
    (tmp_path / "bad.jsonl").write_text('{"text": "Go"}\n{"text": ')
    (tmp_path / "image.txt").write_bytes(b"\x89PNG\r\n\x1a\n" + bytes(range(256)) * 4)
    cut = shutil.copytree(passage_run / "fold-0", tmp_path / "cut") / "model.safetensors"
    cut.write_bytes(cut.read_bytes()[:9000])
    before = set(tmp_path.iterdir())
    status, out, err = tag("-o", "out.jsonl", "a.txt", *flags.split())
    assert (status, out, err.count("\n")) == (1, "", 1)
    assert message in err
    assert set(tmp_path.iterdir()) == before


def test_an_interruption_leaves_no_output(tag, tmp_path, monkeypatch):
    def interrupt(*args):
        raise KeyboardInterrupt

    monkeypatch.setattr("pipeline_deepmet.MetaphorDetectionPipeline.answer", interrupt)
    assert tag("a.txt", "-o", "out.jsonl") == (130, "", "deepmet: interrupted\n")
    assert [path.name for path in tmp_path.iterdir()] == ["a.txt"]


def test_help_does_not_import_torch():
    done = run_python("-X", "importtime", "-m", "deepmet", "--help")
    assert "evaluate" in done.stdout
    assert "torch" not in done.stderr


def test_a_missing_extra_is_named(capsys, monkeypatch):
    monkeypatch.delenv("DEEPMET_TRACEBACK", raising=False)
    monkeypatch.setattr("deepmet.errors.find_spec", lambda name: None)
    assert 'pip install ".[demo]"' in cli(capsys, "demo")[2]
