"""The triple corpus on disk: a `DatasetDict`, and a file with its format version and origin."""

from dataclasses import asdict, dataclass
from pathlib import Path

import pandas as pd
from datasets import DatasetDict

from deepmet.errors import DeepMetError
from deepmet.files import check_free, read_json, staged, write_json

FORMAT_VERSION = 1
INFO_FILE = "corpus.json"


@dataclass(frozen=True)
class CorpusInfo:
    """Where a corpus comes from, for model cards and reports."""

    name: str
    credit: str
    terms: str
    language: str
    spacy_model: str


@dataclass(frozen=True)
class Corpus:
    """Triples by split."""

    splits: DatasetDict
    info: CorpusInfo

    @classmethod
    def load(cls, folder: Path) -> Corpus:
        """Open a folder that `preprocess.py` wrote."""
        if not (folder / INFO_FILE).is_file():
            raise DeepMetError(f"{folder} is no triple corpus: build one with preprocess.py")
        info = read_json(folder / INFO_FILE)
        if (version := info.pop("format_version")) > FORMAT_VERSION:
            raise DeepMetError(f"{folder} has corpus format {version}, and needs a newer DeepMet")
        return cls(DatasetDict.load_from_disk(str(folder)), CorpusInfo(**info))

    def save(self, folder: Path) -> None:
        """Write the corpus whole, to a place that is free."""
        check_free(folder)
        with staged(folder) as draft:
            self.splits.save_to_disk(str(draft))
            write_json(draft / INFO_FILE, {"format_version": FORMAT_VERSION, **asdict(self.info)})

    def split_to_score(self) -> str:
        """The test split or, in a corpus that has none, the one that it has."""
        return "test" if "test" in self.splits else "train"

    def triples(self, split: str) -> pd.DataFrame:
        """One split as a table, in reading order."""
        if split not in self.splits:
            known = ", ".join(map(str, self.splits))
            raise DeepMetError(f"the corpus {self.info.name} has no {split} split, only: {known}")
        return self.splits[split].to_pandas()
