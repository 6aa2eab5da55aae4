"""A run's folder: what is where, what is finished, and whether a command may resume it."""

import hashlib
import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd

from deepmet.errors import DeepMetError
from deepmet.files import read_json, staged, write_json

SETTINGS_FILE = "run.json"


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
            if changed := [key for key in before if before[key] != settings.get(key)]:
                raise DeepMetError(
                    f"{self.path} holds a run with {changed[0]} = {before[changed[0]]}, not "
                    f"{settings.get(changed[0])}: repeat its options, or choose another --output_dir"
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

    def checkpoints(self, name: str) -> Path:
        """The Trainer's checkpoints, while a model is in training."""
        return self.path / "checkpoints" / name

    def finished_folds(self) -> list[str]:
        """The names of the folds that are trained, in order."""
        names = [path.name for path in self.path.glob("fold-*")]
        return sorted(names, key=lambda name: int(name.removeprefix("fold-")))

    def save_predictions(self, name: str, scored: pd.DataFrame) -> None:
        """Keep a fold's scores for the targets that it did not train on."""
        with staged(self.path / "out_of_fold" / f"{name}.csv") as draft:
            scored[["id", "track", "label", "score"]].to_csv(draft, index=False)

    def predictions(self, names: list[str]) -> pd.DataFrame:
        """The out-of-fold scores of some folds, together."""
        files = (self.path / "out_of_fold" / f"{name}.csv" for name in names)
        return pd.concat(map(pd.read_csv, files), ignore_index=True)
