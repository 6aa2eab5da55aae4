"""OpenVINO with static int8. A model is converted once, and kept in the user's cache."""

import hashlib
import os
import subprocess
import sys
from importlib.metadata import version
from pathlib import Path
from queue import SimpleQueue
from threading import Lock
from typing import Any

import torch
from filelock import FileLock

import modeling_deepmet
from deepmet.backends.convolutions import convolutions_help, use_convolutions
from deepmet.backends.runtime import INPUTS, openvino
from deepmet.errors import DeepMetError, first_line, notify
from deepmet.files import read_json, staged
from deepmet.models.loading import ModelSource

HERE = Path(__file__).parent
MODEL_FILE, CHECK_FILE = "model.xml", "check.json"
# The mean distance from the fp32 scores, on the calibration text, past which int8 is not used.
MOST_DRIFT = 0.02
# OpenVINO's bindings set up their tables at first use, and deadlock if two threads do so at once.
ENTRY = Lock()


class Unavailable(DeepMetError):
    """This model cannot run in int8 here."""


def cache_folder() -> Path:
    """Where converted models are kept. Anything in it may be deleted."""
    home = os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache"
    return Path(os.environ.get("DEEPMET_CACHE") or Path(home, "deepmet"))


def calibration_file(source: ModelSource) -> Path:
    """The project's own sample in the model's language or, without one, in English."""
    own = HERE / "calibration" / f"{source.config.language}.txt"
    return own if own.exists() else own.with_stem("en")


def compile_model(file: Path, **changes: Any) -> openvino.CompiledModel:
    """Ready a converted model for this CPU. The file itself suits any."""
    options = {
        "PERFORMANCE_HINT": "THROUGHPUT",
        # Pinned, two processes would take the same cores.
        "ENABLE_CPU_PINNING": False,
        # Each shape that is kept costs memory, and the usual 5,000 come to hundreds of MB.
        "CPU_RUNTIME_CACHE_CAPACITY": 600,
    }
    core = openvino.Core()
    model = core.read_model(file)
    if convolutions_help():
        use_convolutions(model)
    return core.compile_model(model, "CPU", options | changes)


class Int8Model:
    """Stands in for the torch model inside the pipeline."""

    device = torch.device("cpu")

    def __init__(self, source: ModelSource) -> None:
        self.config = source.config
        folder = self.folder = cache_folder() / f"int8-{source.version}-{_recipe_digest(source)}"
        try:
            if not folder.exists():
                _convert(source, folder)
            if (drift := read_json(folder / CHECK_FILE)["drift"]) > MOST_DRIFT:
                raise Unavailable(f"In int8, the scores of {source.name} move by {drift:.3f}")
            compiled = compile_model(folder / MODEL_FILE)
        except (OSError, RuntimeError) as error:
            raise Unavailable(f"The cache {folder} cannot be used ({first_line(error)})") from error
        self.streams = compiled.get_property("OPTIMAL_NUMBER_OF_INFER_REQUESTS")
        self.idle: SimpleQueue[Any] = SimpleQueue()
        # One more than can run, so that the next batch is ready when a stream falls free.
        for _ in range(self.streams + 1):
            self.idle.put(compiled.create_infer_request())

    def eval(self) -> None:
        """There is no training mode."""

    def __call__(self, **batch: torch.Tensor) -> dict[str, torch.Tensor]:
        request = self.idle.get()
        try:
            with ENTRY:
                request.start_async([batch[name].contiguous().numpy() for name in INPUTS])
            request.wait()
            with ENTRY:
                return {port.any_name: torch.from_numpy(x) for port, x in request.results.items()}
        finally:
            self.idle.put(request)


def _recipe_digest(source: ModelSource) -> str:
    """Everything but the weights that shapes the converted model."""
    files = [Path(modeling_deepmet.__file__), HERE / "quantize.py", calibration_file(source)]
    config: dict[str, Any] = source.config.to_dict()
    switches = sorted((k, v) for k, v in config.items() if k.startswith(("use_", "local_")))
    facts = [switches, version("openvino"), version("nncf"), *(f.read_bytes() for f in files)]
    return hashlib.sha256(repr(facts).encode()).hexdigest()[:8]


def _convert(source: ModelSource, folder: Path) -> None:
    """Convert in another process, which takes NNCF and its memory away when it ends."""
    folder.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(f"{folder}.lock"):
        if folder.exists():
            return
        source.tokenizer  # noqa: B018 - so that a missing encoder is reported here, as itself
        notify(f"Converting {source.name} to int8. This is done once.")
        with staged(folder) as draft:
            # -P keeps the working folder off the path, and the path is this process's own.
            command = [sys.executable, "-P", "-m", "deepmet.backends.quantize", source.place, draft]
            environment = os.environ | {
                "PYTHONPATH": os.pathsep.join([str(HERE.parents[1]), *filter(None, sys.path)])
            }
            done = subprocess.run(list(map(str, command)), capture_output=True, env=environment)
            if done.returncode:
                cause = done.stderr.decode(errors="replace").strip().rpartition("\n")[2]
                raise Unavailable(f"{source.name} cannot be converted to int8 ({cause})")
