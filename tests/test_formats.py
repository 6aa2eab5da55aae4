"""What is written reads back, and users' text stays text."""

import csv
import json
from dataclasses import replace

import openpyxl
import pytest
from helpers import TEXT, cli, marked
from hypothesis import given
from hypothesis import strategies as st

from deepmet import DeepMetError, Document, study
from deepmet.corpora.sources import SOURCES
from deepmet.formats import csv_table, xlsx_table
from deepmet.inputs.tables import read_table

DOCUMENTS = [
    Document(TEXT, "first", {"author": "=1+1", "Score": "+5"}),
    Document("", "empty"),
    Document("-“It’s 😀 #one…” we cannot say.\r\n\r\n@home летит", "@third", {"author": "'=x"}),
]


@pytest.fixture(scope="module")
def analyses(detector):
    middle = sorted(word.score for word in detector(TEXT).words)[20]
    return list(detector.pipe(DOCUMENTS, alpha=middle))


def test_json_lines_round_trip(analyses, tmp_path):
    study.write(analyses, tmp_path / "s.jsonl")
    assert list(study.read(tmp_path / "s.jsonl")) == analyses
    (tmp_path / "t.jsonl").write_text(
        (tmp_path / "s.jsonl").read_text().replace("Inflation d", "d")
    )
    with pytest.raises(DeepMetError, match=r"line 1: .*changed after"):
        list(study.read(tmp_path / "t.jsonl"))


@pytest.mark.parametrize("name", ["w.csv", "w.xlsx"])
def test_a_table_has_a_row_for_each_word(analyses, tmp_path, name):
    study.write(analyses, tmp_path / name)
    rows = read_table(tmp_path / name, ["word"])
    pairs = [(a, word) for a in analyses for word in a.words]
    assert [(r["id"], r["word"], r["author"], r["metaphor"]) for r in rows] == [
        (a.id, w.text, a.columns["author"], str(int(w.metaphor))) for a, w in pairs
    ]
    row, (analysis, word) = rows[1], pairs[1]
    assert (row["lemma"], row["pos"], float(row["score"])) == ("devour", word.pos, word.score)
    assert (row["sentence"], row["text_score"]) == (TEXT.splitlines()[0], "+5")
    assert (row["model_version"], float(row["alpha"])) == (
        analysis.model.version,
        analysis.model.alpha,
    )


@given(st.lists(st.text("=+-@'\"a1, ;\t\né😀", min_size=1).filter(str.strip), min_size=1))
def test_no_cell_is_a_formula_and_each_reads_back(tmp_path_factory, cells):
    folder = tmp_path_factory.mktemp("cells")
    for table, name in ((csv_table, "t.csv"), (xlsx_table, "t.xlsx")):
        with (folder / name).open("wb") as stream:
            table.write_rows([["cell", "n"], *([cell, 1] for cell in cells)], stream)
        assert [row.cells["cell"] for row in read_table(folder / name, ["cell", "n"])] == cells
    with (folder / "t.csv").open(encoding="utf-8-sig", newline="") as file:
        assert not any(row[0].startswith(tuple("=+-@\t")) for row in csv.reader(file))
    assert {c.data_type for c in openpyxl.load_workbook(folder / "t.xlsx").active["A"]} == {"s"}


@pytest.mark.parametrize("form", ["conll", "marked"])
@pytest.mark.parametrize("alpha", [None, 0, 1])
def test_conll_and_marked_text_read_back_as_corpora(analyses, detector, tmp_path, form, alpha):
    analyses = analyses if alpha is None else list(detector.pipe(DOCUMENTS, alpha=alpha))
    study.write(analyses, tmp_path / "out.txt", form)
    assert str(analyses[0].model) in (tmp_path / "out.txt").read_text()
    sentences = SOURCES[form].read(tmp_path / "out.txt")
    found = [(s.text[w.start : w.end], w.label == 1) for s in sentences for w in s.words]
    assert found == [(word.text, word.metaphor) for a in analyses for word in a.words]
    assert len({sentence.document for sentence in sentences}) == 2


def test_text_that_holds_a_mark_is_refused(detector, tmp_path):
    with pytest.raises(DeepMetError, match="already holds M_"):
        study.write([detector("An M_word")], tmp_path / "out.txt", "marked")
    assert not list(tmp_path.iterdir())


def test_label_studio_tasks(analyses, tmp_path):
    study.write(analyses, tmp_path / "tasks.json")
    tasks = json.loads((tmp_path / "tasks.json").read_text())
    for task, analysis in zip(tasks, analyses, strict=True):
        (prediction,) = task["predictions"]
        assert prediction["model_version"] == str(analysis.model)
        # JavaScript counts UTF-16 units, which must give the same offsets.
        units = task["data"]["text"].encode("utf-16-le")
        for region, word in zip(prediction["result"], analysis.metaphors, strict=True):
            assert (region["from_name"], region["to_name"], region["type"]) == (
                "label",
                "text",
                "labels",
            )
            value = region["value"]
            assert units[2 * value["start"] : 2 * value["end"]].decode("utf-16-le") == word.text
            assert (value["text"], value["labels"]) == (word.text, ["metaphor"])


@pytest.mark.parametrize("name", ["o.txt", "o.csv", "o.conll", "o.json", "o.html"])
def test_converting_gives_what_tagging_gives(capsys, passage_run, tmp_path, name):
    (tmp_path / "a.txt").write_text(TEXT)
    for output in ("s.jsonl", name):
        assert (
            cli(capsys, "tag", tmp_path / "a.txt", "--model", passage_run, "-o", tmp_path / output)[
                0
            ]
            == 0
        )
    assert cli(capsys, "convert", tmp_path / "s.jsonl", "-o", tmp_path / f"c{name}")[0] == 0
    assert (tmp_path / name).read_bytes() == (tmp_path / f"c{name}").read_bytes() != b""


def test_the_sentences_with_a_verbal_metaphor_are_named(tmp_path):
    analysis = marked("Cats sleep. Time *flew and *ran. Dogs bark. Rents *climbed.", "a")
    analysis.words[-1] = replace(analysis.words[-1], pos="ADJ")
    for name in ("a.jsonl", "a.csv"):
        study.write([analysis], tmp_path / name)
    assert json.loads((tmp_path / "a.jsonl").read_text())["verbal_metaphor_sentences"] == [1]
    rows = read_table(tmp_path / "a.csv", ["word"])
    assert "".join(row["sentence_has_verbal_metaphor"] for row in rows) == "0011110000"
