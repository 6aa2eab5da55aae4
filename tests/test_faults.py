"""Limits and faults: nothing is lost or half written, and the user gets one line."""

import gzip
import json
import shutil
import signal
import subprocess
import sys
import time
import zipfile
from contextlib import contextmanager

import docx
import openpyxl
import pytest
from helpers import ROOT, TEXT, cli, run_python, run_train, train_flags, weights

import preprocess
from deepmet import DeepMetError, Detector, study
from deepmet.errors import one_line_errors
from deepmet.options import ScriptParser

resource = pytest.importorskip("resource", reason="these faults need a Unix")


@contextmanager
def full_disk(size):
    """No file can grow past this size."""
    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, before[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)


def start(*arguments):
    command = [sys.executable, *map(str, arguments)]
    return subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, cwd=ROOT)


def stop_once_there(process, folder, pattern, how):
    while not any(folder.glob(pattern)):
        assert process.poll() is None, process.stderr.read()
        time.sleep(0.01)
    process.send_signal(how)
    return process.communicate()[1].decode()


@pytest.fixture
def tag(passage_run, tmp_path):
    rows = (json.dumps({"text": f"Row {number} flew by."}) for number in range(9000))
    (tmp_path / "in.jsonl").write_text("\n".join(rows))
    return ["tag", tmp_path / "in.jsonl", "--model", passage_run / "fold-0"]


@pytest.mark.parametrize("name", ["a.txt", "a.csv", "a.jsonl", "a.jsonl.gz", "a.conll", "a.xlsx"])
def test_a_file_over_the_limit_is_refused(tmp_path, monkeypatch, name):
    monkeypatch.setattr("deepmet.inputs.text.MOST_BYTES", 1 << 20)
    data = b"x" * (2 << 20)
    (tmp_path / name).write_bytes(gzip.compress(data) if name.endswith(".gz") else data)
    with pytest.raises(DeepMetError, match=f"{name} is over the limit of 1 MB"):
        list(study.read_documents(tmp_path / name))


def test_an_endless_input_is_refused(monkeypatch):
    monkeypatch.setattr("deepmet.inputs.text.MOST_BYTES", 1 << 20)
    with pytest.raises(DeepMetError, match="over the limit"):
        list(study.read_documents("/dev/zero"))


def test_an_archive_is_refused_before_it_is_unpacked(tmp_path):
    with zipfile.ZipFile(tmp_path / "a.docx", "w", zipfile.ZIP_DEFLATED, compresslevel=1) as file:
        file.writestr("word/document.xml", b" " * (101 << 20))
    with pytest.raises(DeepMetError, match="over the limit of 100 MB"):
        list(study.read_documents(tmp_path / "a.docx"))


def test_a_stray_cell_in_a_worksheets_far_corner_is_refused(tmp_path):
    book = openpyxl.Workbook()
    book.active["A1"], book.active["A2"], book.active["XFD1048576"] = "text", "Time flew.", "x"
    book.save(tmp_path / "a.xlsx")
    process = start("-m", "deepmet", "tag", tmp_path / "a.xlsx")
    error = process.communicate()[1].decode()
    assert (process.returncode, error.count("\n")) == (1, 1) and "a.xlsx" in error


def test_an_entity_in_a_word_file_is_never_expanded(tmp_path):
    (tmp_path / "secret").write_text("hidden")
    document = docx.Document()
    document.add_paragraph("Before HERE after")
    document.save(tmp_path / "plain.docx")
    entity = f'?><!DOCTYPE d [<!ENTITY e SYSTEM "{(tmp_path / "secret").as_uri()}">]>'.encode()
    with (
        zipfile.ZipFile(tmp_path / "plain.docx") as a,
        zipfile.ZipFile(tmp_path / "a.docx", "w") as b,
    ):
        for name in a.namelist():
            data = a.read(name)
            if name == "word/document.xml":
                data = data.replace(b"?>", entity, 1).replace(b"HERE", b"&e;")
            b.writestr(name, data)
    with pytest.raises(DeepMetError, match="entities"):
        list(study.read_documents(tmp_path / "a.docx"))


def test_a_recipes_aliases_are_not_multiplied(tmp_path):
    nested = "&a0 [x, x]"
    for level in range(40):
        nested = f"&a{level + 1} [{nested}, *a{level}]"
    (tmp_path / "r.yaml").write_text(f"name: {nested}")
    with pytest.raises(DeepMetError, match="flat list"):
        ScriptParser(preprocess.PreprocessArguments).parse(["--recipe", str(tmp_path / "r.yaml")])


@pytest.mark.parametrize(
    ("name", "data"),
    [("a.jsonl.gz", gzip.compress(b'{"text": "Go"}\n' * 99)[:-12]), ("a.jsonl", b"[" * 100_000)],
    ids=["cut", "nested"],
)
def test_a_damaged_file_is_named(capsys, tmp_path, name, data):
    (tmp_path / name).write_bytes(data)
    status, out, error = cli(capsys, "tag", tmp_path / name)
    assert (status, out, error.count("\n")) == (1, "", 1) and name in error


@pytest.mark.parametrize("model", ["fold-0/model", "adapters/fold-0/adapter"])
def test_truncated_weights(capsys, passage_run, tmp_path, model):
    folder, _, name = model.rpartition("/")
    file = shutil.copytree(passage_run / folder, tmp_path / "m") / f"{name}.safetensors"
    file.write_bytes(file.read_bytes()[:-100])
    status, out, error = cli(capsys, "tag", ROOT / "examples/text.txt", "--model", file.parent)
    assert (status, out, error.count("\n")) == (1, "", 1)


@pytest.mark.parametrize("name", ["o.jsonl", "o.csv", "o.xlsx", "o.html"])
def test_a_full_disk_keeps_the_old_output(capsys, detector, tmp_path, name):
    study.write([detector(TEXT * 30)], tmp_path / "study.jsonl")
    study.write([detector("Old.")], tmp_path / name)
    old = (tmp_path / name).read_bytes()
    with full_disk(4000):
        status, _, error = cli(
            capsys, "convert", tmp_path / "study.jsonl", "-o", tmp_path / name, "--overwrite"
        )
    assert (status, error.count("\n"), (tmp_path / name).read_bytes()) == (1, 1, old)
    assert not list(tmp_path.glob(".*"))


@pytest.mark.parametrize("size", [20_000, 120_000])
def test_training_goes_on_after_a_full_disk(capsys, encoder, corpus, tmp_path, size):
    with pytest.raises(SystemExit), full_disk(size), one_line_errors("train.py"):
        run_train(encoder, corpus, tmp_path / "full", "--folds 0")
    assert not (tmp_path / "full/fold-0").exists()
    done = [run_train(encoder, corpus, tmp_path / name, "--folds 0") for name in ("full", "whole")]
    assert weights(done[0] / "fold-0") == weights(done[1] / "fold-0")


def test_training_goes_on_after_a_kill(encoder, corpus, tmp_path):
    flags = "--folds 0 --num_train_epochs 12"
    process = start("train.py", *train_flags(encoder, corpus, tmp_path / "killed", flags))
    stop_once_there(process, tmp_path, "killed/checkpoints/*/checkpoint-*", signal.SIGKILL)
    assert not (tmp_path / "killed/fold-0").exists()
    run_train(encoder, corpus, tmp_path / "killed", flags)
    assert Detector.from_pretrained(tmp_path / "killed")(TEXT).words


@pytest.mark.parametrize("how", [signal.SIGKILL, signal.SIGINT])
def test_tagging_goes_on_after_a_signal(capsys, tag, tmp_path, how):
    process = start("-m", "deepmet", *tag, "-o", tmp_path / "out.jsonl")
    error = stop_once_there(process, tmp_path, ".out.jsonl.parts/[!.]*.json", how)
    assert error == ("deepmet: interrupted\n" if how == signal.SIGINT else "")
    assert not (tmp_path / "out.jsonl").exists()
    assert cli(capsys, *tag, "-o", tmp_path / "out.jsonl")[0] == 0
    texts = [analysis.text for analysis in study.read(tmp_path / "out.jsonl")]
    assert texts == [f"Row {number} flew by." for number in range(9000)]
    assert not list(tmp_path.glob(".*"))


@pytest.mark.parametrize("script", ["preprocess.py", "train.py"])
def test_ctrl_c_during_a_scripts_imports_ends_quietly(script, tmp_path):
    # The first library that a script imports is shadowed by one that sends the signal.
    for library in ("accelerate", "datasets"):
        (tmp_path / f"{library}.py").write_text("import signal; signal.raise_signal(signal.SIGINT)")
    done = run_python(script, env={"PYTHONPATH": str(tmp_path)}, check=False)
    assert (done.returncode, done.stderr) == (130, f"{script}: interrupted\n")


def test_a_closed_pipe_ends_quietly(tag):
    process = start("-m", "deepmet", *tag)
    process.stdout.readline()
    process.stdout.close()
    assert (process.wait(), process.stderr.read()) == (141, b"")
