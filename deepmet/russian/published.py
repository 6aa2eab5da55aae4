"""The accuracies that Badryzlova and Panicheva published. None of them was measured here."""

from pathlib import Path
from statistics import mean

from deepmet.inputs.tables import read_table
from deepmet.russian.experiments import MEAN, TOGETHER

MODELS = ("sem", "lex", "morph", "sem+lex", "sem+morph", "lex+morph", "sem+lex+morph")
TABLE_2 = {
    "bombardirovat": (0.75, 0.81, 0.75, 0.83, 0.77, 0.82, 0.85),
    "napadat": (0.59, 0.77, 0.76, 0.77, 0.74, 0.77, 0.75),
    "vykraivat": (0.81, 0.94, 0.82, 0.93, 0.85, 0.96, 0.95),
    "combined": (0.65, 0.82, 0.67, 0.82, 0.71, 0.83, 0.83),
}
LATIN = "a b v g d e zh z i y k l m n o p r s t u f kh ts ch sh shch y y  e yu ya".split(" ")
TRANSLITERATION = dict(enumerate(LATIN, ord("а")))


class Published:
    """The paper's Table 2, or its authors' full table from a file with `verb` and each model."""

    def __init__(self, path: Path | None = None) -> None:
        self.rows: dict[str, tuple[float, ...]] = dict(TABLE_2)
        if path is not None:
            rows = read_table(path, ["verb", *MODELS])
            self.rows = {row["verb"].lower(): tuple(map(row.number, MODELS)) for row in rows}
            single = [row for verb, row in self.rows.items() if verb != "combined"]
            self.rows[MEAN] = tuple(map(mean, zip(*single, strict=True)))

    def accuracy(self, row: str, model: str) -> float | None:
        """The figure for a row of our table, if there is one."""
        found = self.rows.get("combined" if row == TOGETHER else row.translate(TRANSLITERATION))
        return found[MODELS.index(model)] if found and model in MODELS else None
