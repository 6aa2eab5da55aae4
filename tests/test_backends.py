"""Which back end runs, and what it may do to the scores."""

import json
import random
import shutil
from concurrent.futures import ThreadPoolExecutor
from importlib.util import find_spec

import numpy as np
import pytest
from datasets import Dataset
from helpers import ROOT, TEXT, run_python, scores

from deepmet import DeepMetError, Detector

fast = pytest.mark.skipif(not find_spec("nncf"), reason="the fast extra is not installed")
TEXTS = [
    file.read_text().replace("M_", "") for file in sorted(ROOT.glob("examples/corpus/*/*.txt"))
]
TEXTS += [*TEXT.split("."), "Go"]
# Stands in for the telemetry package, and leaves a file behind if anything imports it.
TRIPWIRE = "import pathlib; pathlib.Path(__file__).with_name('imported').touch()"


@pytest.fixture(scope="module")
def expected():
    return list(map(scores, Detector.from_pretrained(precision="fp32").pipe(TEXTS)))


@pytest.fixture(scope="module")
def first_runs(tmp_path_factory):
    """Two commands that start together on an empty cache."""
    folder = tmp_path_factory.mktemp("fast")
    (folder / "openvino_telemetry.py").write_text(TRIPWIRE)
    env = {
        "DEEPMET_CACHE": str(folder / "cache"),
        "DEEPMET_PRECISION": "",
        "PYTHONPATH": str(folder),
    }
    command = ["-m", "deepmet", "tag", "examples/text.txt", "--format", "jsonl"]
    with ThreadPoolExecutor() as pool:
        return folder, list(pool.map(lambda _: run_python(*command, env=env), range(2)))


@pytest.fixture
def warm(first_runs, monkeypatch):
    monkeypatch.setenv("DEEPMET_CACHE", str(first_runs[0] / "cache"))
    return first_runs[0] / "cache"


@fast
def test_the_extra_is_used_converts_once_and_sends_no_telemetry(first_runs):
    folder, (first, second) = first_runs
    assert first.stdout == second.stdout
    assert json.loads(first.stdout)["model"]["backend"] == "openvino-int8"
    assert (first.stderr + second.stderr).count("Converting") == 1
    assert not (folder / "imported").exists()


@fast
def test_the_layers_are_stored_in_one_byte_a_weight(warm):
    weights = Detector.from_pretrained(precision="fp32").pipeline.model.num_parameters()
    assert weights * 0.9 < next(warm.rglob("model.bin")).stat().st_size < weights * 1.1


@pytest.mark.parametrize("precision", ["bf16", pytest.param("int8", marks=fast)])
def test_scores_stay_near_fp32_and_batching_barely_moves_them(precision, expected, request):
    if precision == "int8":
        request.getfixturevalue("warm")
    detector = Detector.from_pretrained(precision=precision)
    alone = {text: scores(detector(text)) for text in TEXTS}
    assert (
        np.abs(np.concatenate(list(map(alone.get, TEXTS))) - np.concatenate(expected)).mean() < 0.01
    )
    texts = random.Random(0).sample(TEXTS * 3, len(TEXTS) * 3)
    with ThreadPoolExecutor(8) as pool:
        for analysis in [*detector.pipe(texts), *pool.map(detector, texts)]:
            assert scores(analysis) == pytest.approx(alone[analysis.text], abs=0.02)


@fast
@pytest.mark.parametrize(
    ("features", "rewritten"),
    [
        (["avx2"], True),
        (["avx2", "avx_vnni"], False),
        (["avx2", "avx512_bw", "avx512_vnni"], False),
        (["neon"], False),
    ],
)
def test_one_conversion_serves_every_cpu(warm, expected, monkeypatch, features, rewritten):
    monkeypatch.setattr("torch.cpu.get_capabilities", lambda: dict.fromkeys(features, True))
    detector = Detector.from_pretrained(precision="int8")
    found = np.concatenate(list(map(scores, detector.pipe(TEXTS))))
    assert np.abs(found - np.concatenate(expected)).mean() < 0.01
    model = detector.pipeline.model
    assert [model.folder] == [folder for folder in warm.iterdir() if folder.is_dir()]
    graph = model.idle.get().get_compiled_model().get_runtime_model()
    kinds = [node.get_rt_info()["layerType"].astype(str) for node in graph.get_ops()]
    linear_layers = 6 * model.config.encoder_config.num_hidden_layers
    assert kinds.count("Convolution") == (linear_layers if rewritten else 0)


@fast
def test_int8_works_in_forked_workers(warm):
    detector = Detector.from_pretrained(precision="int8")
    wanted = [pytest.approx(scores(analysis), abs=0.02) for analysis in detector.pipe(TEXTS)]
    data = Dataset.from_dict({"text": TEXTS})
    tagged = data.map(lambda row: {"s": [w.score for w in detector(row["text"]).words]}, num_proc=2)
    assert list(tagged["s"]) == wanted


@fast
@pytest.mark.parametrize(
    ("file", "content"), [("check.json", '{"drift": 0.3}'), ("model.xml", "<net")]
)
def test_a_bad_conversion_is_not_used(warm, tmp_path, monkeypatch, capsys, file, content):
    monkeypatch.setenv("DEEPMET_CACHE", str(shutil.copytree(warm, tmp_path / "cache")))
    next(tmp_path.rglob(file)).write_text(content)
    assert Detector.from_pretrained(precision="auto").backend.startswith("torch")
    assert "so torch runs it" in capsys.readouterr().err
    with pytest.raises(DeepMetError):
        Detector.from_pretrained(precision="int8")


@fast
def test_a_users_own_ensemble_converts_too(passage_run, warm, monkeypatch):
    monkeypatch.setattr("deepmet.backends.int8.MOST_DRIFT", 1)
    int8, fp32 = (
        Detector.from_pretrained(passage_run, precision=name) for name in ("int8", "fp32")
    )
    assert np.abs(np.subtract(scores(int8(TEXT)), scores(fp32(TEXT)))).mean() < 0.03


@pytest.mark.parametrize(
    ("has_bf16", "name"), [(True, "torch-cpu-bf16"), (False, "torch-cpu-fp32")]
)
def test_without_the_extra_the_cpu_decides(passage_run, monkeypatch, has_bf16, name):
    monkeypatch.setattr("deepmet.errors.find_spec", lambda name: None)
    monkeypatch.setattr("deepmet.backends.bf16_helps", lambda on_cpu: has_bf16)
    assert Detector.from_pretrained(passage_run, precision="auto", device="cpu").backend == name
    with pytest.raises(DeepMetError, match=r"\[fast\]"):
        Detector.from_pretrained(passage_run, precision="int8")


@fast
def test_two_streams_can_be_the_first_to_call_openvino(warm):
    code = """if True:
        import faulthandler, sys
        from deepmet import Detector
        detector = Detector.from_pretrained(precision="int8")
        faulthandler.dump_traceback_later(60, exit=True)
        sys.setswitchinterval(1e-6)
        print(len(detector("Time flew. " * 800).words))
    """
    assert run_python("-c", code).stdout == "1600\n"
