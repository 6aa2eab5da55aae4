"""What is known of how a model was trained. It travels with the model, and fills its card."""

from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from deepmet.files import read_json, write_json

RECORD_FILE = "training.json"


@dataclass
class Result:
    """A measured result on one track. The measures are shares, from 0 to 1."""

    corpus: str
    split: str
    track: str
    alpha: float | None
    targets: int
    accuracy: float
    precision: float
    recall: float
    f1: float

    def __str__(self) -> str:
        alpha = "each fold's α" if self.alpha is None else f"α = {self.alpha}"
        return (
            f"{self.corpus} {self.split}, {self.track}, {self.targets:,} targets, {alpha}: "
            f"accuracy {self.accuracy:.1%}, precision {self.precision:.1%}, "
            f"recall {self.recall:.1%}, F1 {self.f1:.1%}"
        )


@dataclass
class Record:
    """A model's origin and results.

    Args:
        summary: What the model is, in a sentence.
        base_model: The encoder's Hub id, or None if it came from a folder.
        corpora: The `name`, `credit` and `terms` of all the data behind the model.
        settings: The options of `train.py` that shaped it.
        results: What was measured.
    """

    summary: str = ""
    base_model: str | None = None
    corpora: list[dict[str, str]] = field(default_factory=list)
    settings: dict[str, Any] = field(default_factory=dict)
    results: list[Result] = field(default_factory=list)

    @classmethod
    def load(cls, file: Path) -> Record:
        """Read a record."""
        fields = read_json(file)
        return cls(**fields | {"results": [Result(**result) for result in fields["results"]]})

    def add_corpora(self, corpora: list[dict[str, str]]) -> None:
        """Credit more data, each corpus once."""
        self.corpora = self.corpora + [corpus for corpus in corpora if corpus not in self.corpora]

    def save(self, folder: Path) -> None:
        """Write the record into a model's folder."""
        write_json(folder / RECORD_FILE, asdict(self))
