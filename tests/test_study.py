"""Counting, reviewing and agreement, on verdicts that the tests set themselves."""

import csv
import json
import re

import openpyxl
import pytest
from helpers import TEXT, cli, marked

import preprocess
from deepmet import DeepMetError, study
from deepmet.corpora.passages import targets
from deepmet.corpora.store import Corpus


@pytest.fixture
def texts():
    return [
        marked("Prices *climbed. Rents *climb 1,000 times.", "007", genre="news"),
        marked("=Markets *froze. TRUE", "b", Genre="news"),
        marked("She climbed a hill. Time *froze.", "c", genre="fiction"),
    ]


@pytest.fixture
def run(capsys, texts, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("DEEPMET_TRACEBACK", raising=False)
    study.write(texts, "s.jsonl")
    return lambda command, flags="": cli(capsys, command, "s.jsonl", *flags.split())


def test_counts(texts):
    assert study.count(texts)[0][:5] == ("all", 3, 15, 4, pytest.approx(4000 / 15))
    assert [row[:4] for row in study.count(texts, "GENRE")] == [
        ("fiction", 1, 6, 1),
        ("news", 2, 9, 3),
    ]
    assert [row[:4] for row in study.count(texts, "pos")] == [("NOUN", 3, 11, 0), ("VERB", 3, 4, 4)]
    assert [row.rate for row in study.count(texts, "text", pos="verb")] == [1000] * 3
    assert study.count([])[0][:5] == ("all", 0, 0, 0, 0)
    with pytest.raises(DeepMetError, match="no column 'year', only: genre"):
        study.count(texts, "year")


def test_one_text_has_wilsons_interval_and_unlike_texts_a_wider_one():
    (one,) = study.count([marked("*a " * 10 + "b " * 90, "x")])
    assert (one.low, one.high) == pytest.approx((55.2, 174.4), abs=0.1)
    (unlike,) = study.count([marked("*a " * 50, "x"), marked("b " * 50, "y")])
    assert (unlike.low, unlike.high) == (0, 1000)


def test_lemmas(texts):
    assert study.frequent_lemmas(texts) == [("climb", 2, 3), ("freeze", 2, 2)]
    first = study.key_lemmas(texts, "genre", "News", "fiction")[0]
    # Expected 1.2 uses in news, so G² = 2 × 2 × ln(2 / 1.2).
    assert first[:5] == ("climb", "News", 2, 0, pytest.approx(2.0433, abs=1e-4))


def test_lemmas_follow_the_part_of_speech():
    found = study.frequent_lemmas([marked("*gone *felt *left *growing *leaves left", "x")])
    assert found == [("leave", 2, 2), ("go", 1, 1), ("feel", 1, 1), ("grow", 1, 1)]


def test_concordance(texts, run):
    lines = study.concordance(texts, "Climbing", literal_too=True, order="left")
    assert [line[:4] for line in lines] == [
        ("007", "Prices ", "climbed", "."),
        ("007", "Rents ", "climb", " 1,000 times."),
        ("c", "She ", "climbed", " a hill."),
    ]
    assert re.findall(r"(\w+) \[froze\]", run("concordance", "freeze")[1]) == ["Markets", "Time"]


def test_count_and_lemma_commands(run, tmp_path):
    assert re.search(r"\| news +\| 2 +\| 9 +\| 3 +\| 333.33", run("count", "--by genre")[1])
    assert "climb,news,2,0" in run("lemmas", "--compare genre news fiction --csv")[1]
    pytest.importorskip("matplotlib", reason="the plots extra is not installed")
    assert run("count", "--by genre --chart c.svg")[0] == 0
    assert "fiction" in (tmp_path / "c.svg").read_text()


def test_the_least_certain_words_come_first(detector, tmp_path):
    analysis = detector(TEXT, alpha=0.5)
    study.write_sheet([analysis], tmp_path / "r.csv", limit=5)
    rows = list(csv.DictReader((tmp_path / "r.csv").read_text("utf-8-sig").splitlines()))
    nearest = sorted((word.score for word in analysis.words), key=lambda score: abs(score - 0.5))
    assert [(row["label"], float(row["score"])) for row in rows] == [("", s) for s in nearest[:5]]


def fill(path, labels, edit=lambda row: None):
    """Label some words of an .xlsx sheet, sort it, and save it again, as a spreadsheet would."""
    header, *rows = map(list, openpyxl.load_workbook(path).active.values)
    for row in rows:
        row[0] = labels.get(row[1])
        row[1] = {"1,000": 1000, "TRUE": True}.get(row[1], row[1])
        edit(row)
    book = openpyxl.Workbook()
    for row in [header, *sorted(rows, key=lambda row: row[2], reverse=True)]:
        book.active.append(row)
    for cell in book.active["C"]:
        cell.data_type = "s"
    book.save(path)
    return [header, *rows]


@pytest.mark.parametrize("saved_as", ["r.xlsx", "r.csv"])
def test_a_sorted_sheet_corrects_the_study_and_becomes_a_corpus(run, tmp_path, tagger, saved_as):
    assert run("review", "-o r.xlsx")[0] == 0
    rows = fill("r.xlsx", {"hill": "yes", "climb": 0, "1,000": 0.0, "TRUE": False, "Time": " "})
    with open("r.csv", "w", encoding="utf-16", newline="") as file:
        csv.writer(file, delimiter=";").writerows(rows)
    assert run("correct", f"{saved_as} -o c.jsonl")[1] == "4 words reviewed, 2 verdicts changed\n"
    after = list(study.read("c.jsonl"))
    expected = {"climb": False, "1,000": False, "TRUE": False, "hill": True}
    assert {w.text: w.metaphor for a in after for w in a.words if w.reviewed} == expected
    assert [w.text for a in after for w in a.metaphors] == ["climbed", "froze", "hill", "froze"]

    study.write_sheet(after, "again.xlsx")
    for sheet in (saved_as, "again.xlsx"):
        flags = (
            f"--format review --input {sheet} --output_dir {sheet}.corpus --spacy_model {tagger}"
        )
        preprocess.main(flags.split())
        labelled = targets(Corpus.load(tmp_path / f"{sheet}.corpus").triples("train"))
        assert dict(zip(labelled["query"], labelled["label"], strict=True)) == expected


def test_a_sheet_saved_in_an_encoding_that_loses_characters_still_matches(tmp_path):
    texts = [marked("Did “rents” [sic] *climb → 😀 or not?", "a")]
    study.write_sheet(texts, tmp_path / "r.csv")
    filled = (tmp_path / "r.csv").read_text("utf-8-sig").replace("\n,", "\n1,")
    (tmp_path / "r.csv").write_bytes(filled.encode("cp1252", "replace"))
    (review,) = study.read_reviews(texts, tmp_path / "r.csv").values()
    assert list(review.values()) == [True] * 6


@pytest.mark.parametrize("column", [1, 2, 6])
def test_a_row_that_no_longer_matches_is_reported_with_its_number(run, tmp_path, column):
    def edit(row):
        if row[1] == "hill":
            row[column] = row[column].replace("hill", "mountain").replace("@", "@1")

    run("review", "-o r.xlsx")
    fill("r.xlsx", {"hill": 1, "climb": 1}, edit)
    labels = [(row[0], str(row[1])) for row in openpyxl.load_workbook("r.xlsx").active.values]
    number = 1 + next(n for n, (label, word) in enumerate(labels) if label == 1 and word != "climb")
    status, _, err = run("correct", "r.xlsx -o c.jsonl")
    assert (status, err) == (
        1,
        f"deepmet: error: r.xlsx, row {number} no longer matches its text\n",
    )
    assert not (tmp_path / "c.jsonl").exists()


def test_no_command_overwrites_a_review_or_its_input(run, tmp_path):
    run("review", "-o r.xlsx")
    fill("r.xlsx", {"hill": 1})
    run("correct", "r.xlsx -o c.jsonl")
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    for command, flags in [
        ("review", "-o r.xlsx"),
        ("convert", "-o r.xlsx --overwrite"),
        ("convert", "-o c.jsonl --overwrite"),
        ("convert", "-o s.jsonl --overwrite"),
        ("tag", "-o r.xlsx --overwrite"),
        ("correct", "r.xlsx -o s.jsonl"),
    ]:
        assert run(command, flags)[0] == 1
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


def test_label_studios_export(texts, tmp_path):
    study.write(texts, tmp_path / "tasks.json")
    first, second, third = tasks = json.loads((tmp_path / "tasks.json").read_text())
    phrase = {"type": "labels", "value": {"start": 22, "end": 33, "labels": ["Metaphor"]}}
    first["annotations"] = [
        {"completed_by": 1, "result": [first["predictions"][0]["result"][0], phrase]},
        {"completed_by": {"id": 2}, "result": []},
    ]
    second["annotations"] = [{"completed_by": 1, "was_cancelled": True, "result": []}]
    third["annotations"] = []
    (tmp_path / "export.json").write_text(json.dumps(tasks))
    reviews = study.read_reviews(texts, tmp_path / "export.json")
    assert [list(map(int, review.values())) for review in reviews.values()] == [
        [0, 1, 0, 1, 1, 0],
        [0] * 6,
    ]
    with pytest.raises(DeepMetError, match="disagrees with another reviewer on 3 words"):
        study.correct(texts, reviews)
    phrase["value"]["text"] = "shifted"
    (tmp_path / "export.json").write_text(json.dumps(tasks))
    with pytest.raises(DeepMetError, match="task 1 no longer matches"):
        study.read_reviews(texts, tmp_path / "export.json")


def test_agreement(run):
    text = marked("*a *b *c *d e f g h i j k", "t")
    keys = [f"t@{word.start}" for word in text.words]
    one = dict(zip(keys, map(bool, [1, 1, 1, 0, 1, 0, 0, 0, 0, 0]), strict=False))
    rows = study.agreement([text], {"one": one, "two": {keys[-2]: False, keys[-1]: False}})
    # 8 of 10 agree. Chance gives 0.52 for κ, and α = 1 - 19 × 2 / (8 × 12).
    assert rows[1] == ("one and model", 10, pytest.approx(0.28 / 0.48), pytest.approx(1 - 38 / 96))
    assert rows[0] == ("one and two", 1, None, None)
    assert rows[3][:3] == ("all reviewers and model", 11, None)
    run("review", "-o r.xlsx")
    fill("r.xlsx", {"hill": 0, "froze": 1})
    assert re.search(r"r.xlsx and model +\| 3 +\| 1.00 +\| 1.00", run("agree", "r.xlsx")[1])


def test_texts_that_share_an_id_cannot_be_reviewed(texts, tmp_path):
    with pytest.raises(DeepMetError, match="two texts have the id 007"):
        study.write_sheet(texts * 2, tmp_path / "r.csv")
