"""Tagging in parts: resuming, several processes, and `datasets.map`."""

import json

import pytest
from datasets import Dataset
from helpers import TEXT, cli, launch_two, run_python, scores

import pipeline_deepmet
import processing_deepmet
from deepmet import study
from pipeline_deepmet import MetaphorDetectionPipeline

TEXTS = [TEXT * 8, "", "Go.", "no full stop " * 150, "x" * 1500, TEXT]


@pytest.fixture
def command(passage_run, tmp_path):
    (tmp_path / "in.jsonl").write_text("\n".join(json.dumps({"text": text}) for text in TEXTS))
    return ["tag", tmp_path / "in.jsonl", "--model", passage_run / "fold-0", "-o"]


@pytest.fixture
def small_parts(monkeypatch):
    monkeypatch.setattr(processing_deepmet, "PASSAGE_CHARACTERS", 600)
    monkeypatch.setattr(pipeline_deepmet, "GROUP_CHARACTERS", 600)


def test_parts_join_into_what_the_detector_gives(capsys, command, detector, tmp_path, small_parts):
    assert cli(capsys, *command, tmp_path / "out.jsonl")[0] == 0
    for found, expected in zip(
        study.read(tmp_path / "out.jsonl"), detector.pipe(TEXTS), strict=True
    ):
        places = [[(w.text, w.start, w.sentence) for w in a.words] for a in (found, expected)]
        assert places[0] == places[1]
        assert scores(found) == pytest.approx(scores(expected), abs=1e-4)


@pytest.mark.parametrize("name", ["out.jsonl", "out.csv"])
def test_a_run_resumes_with_nothing_lost_or_doubled(
    capsys, command, tmp_path, small_parts, monkeypatch, name
):
    calls, answer = [], MetaphorDetectionPipeline.answer

    def dying(self, *args):
        calls.append(1)
        if len(calls) == 3:
            raise KeyboardInterrupt
        return answer(self, *args)

    monkeypatch.setattr(MetaphorDetectionPipeline, "answer", dying)
    assert cli(capsys, *command, tmp_path / name)[0] == 130
    assert not (tmp_path / name).exists()
    assert cli(capsys, *command, tmp_path / name)[0] == 0
    resumed = len(calls) - 3
    assert cli(capsys, *command, tmp_path / f"whole-{name}")[0] == 0
    assert len(calls) - 3 - resumed == resumed + 2
    assert (tmp_path / name).read_bytes() == (tmp_path / f"whole-{name}").read_bytes()
    assert not list(tmp_path.glob(".*"))


def test_two_processes_write_what_one_does(capsys, command, tmp_path):
    rows = (json.dumps({"text": f"Row {number} flew."}) for number in range(5000))
    (tmp_path / "in.jsonl").write_text("\n".join(rows))
    cli(capsys, *command, tmp_path / "one.jsonl")
    run_python(
        *launch_two(),
        "-m",
        "deepmet",
        *command,
        tmp_path / "two.jsonl",
        env={"GLOO_SOCKET_IFNAME": "lo"},
    )
    assert (tmp_path / "two.jsonl").read_bytes() == (tmp_path / "one.jsonl").read_bytes()
    assert not list(tmp_path.glob(".*"))


def test_a_detector_works_in_the_workers_of_datasets_map(detector):
    def tag(batch):
        return {"scores": [[word.score for word in a.words] for a in detector.pipe(batch["text"])]}

    tagged = Dataset.from_dict({"text": TEXTS}).map(tag, batched=True, num_proc=2)
    expected = [pytest.approx(scores(analysis), abs=1e-4) for analysis in detector.pipe(TEXTS)]
    assert list(tagged["scores"]) == expected
