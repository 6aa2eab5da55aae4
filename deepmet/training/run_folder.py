"""A run's folder: what is where, what is finished, and whether a command may resume it."""

import hashlib
import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from deepmet.errors import DeepMetError
from deepmet.files import read_json, write_json

SETTINGS_FILE = "run.json"


def fold_name(fold: int) -> str:
    """What a fold's folder is called."""
    return f"fold-{fold}"


def merged_name(folds: list[int]) -> str:
    """What the merged model is called. Other folds make another model, and so another name."""
    return "-".join(["merged", *map(str, folds)])


@dataclass(frozen=True)
class RunFolder:
    """The folder is itself the ensemble's repo, with each fold's repo in a subfolder."""

    path: Path

    def claim(self, settings: dict[str, Any]) -> str:
        """Start a run here, or check that the run here is this one. Return the run's id."""
        settings = json.loads(json.dumps(settings))
        file = self.path / SETTINGS_FILE
        if file.exists():
            before = read_json(file)
            if changed := [
                key for key in before | settings if before.get(key) != settings.get(key)
            ]:
                raise DeepMetError(
                    f"{self.path} holds a run with {changed[0]} = {before.get(changed[0])}, not "
                    f"{settings.get(changed[0])}: repeat its options, or use another --output_dir"
                )
            settings = before
        elif self.path.exists() and any(self.path.glob("[!.]*")):
            raise DeepMetError(f"{self.path} is not empty and holds no run: choose another place")
        else:
            write_json(file, settings)
        return hashlib.sha256(json.dumps(settings, sort_keys=True).encode()).hexdigest()[:16]

    def model(self, name: str) -> Path:
        """A trained model's repo. It appears in one step, when its training is over."""
        return self.path / name

    def adapter(self, name: str) -> Path:
        """The same model in its small form, if it was trained with LoRA."""
        return self.path / "adapters" / name

    @property
    def reshaped(self) -> Path:
        """The model that training starts from, if it was first given another shape."""
        return self.path / "reshaped"

    def checkpoints(self, name: str) -> Path:
        """The Trainer's checkpoints, while a model is in training."""
        return self.path / "checkpoints" / name

    def out_of_fold(self, name: str) -> Path:
        """A fold's scores for its validation targets."""
        return self.path / "out_of_fold" / f"{name}.csv"

    def cross_test(self, name: str) -> Path:
        """A fold's scores for the targets that it neither trained nor chose on."""
        return self.path / "cross_test" / f"{name}.csv"

    def finished_folds(self) -> list[int]:
        """The folds that are trained, in order."""
        numbers = (path.name.removeprefix("fold-") for path in self.path.glob("fold-*"))
        return sorted(int(number) for number in numbers if number.isdecimal())
