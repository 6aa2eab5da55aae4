"""Texts as people keep them."""

import json
import zipfile

import docx
import openpyxl
import pytest
from docx.oxml import parse_xml
from hypothesis import example, given
from hypothesis import strategies as st

from deepmet import DeepMetError, study
from deepmet.inputs.labels import parse_label
from deepmet.inputs.text import decode

W = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"'
ROWS = [("a", 'Prices, "they said",\nclimbed.', {"year": "1990"}), ("b", "", {"year": "2001"})]


def read(*paths, **options):
    return [(d.id, d.text, d.columns) for d in study.read_documents(*paths, **options)]


@pytest.mark.parametrize("separator", ",;\t")
def test_a_table_of_texts(tmp_path, separator):
    lines = [
        "My corpus",
        "",
        "ID|Body|Year",
        'a|"Prices, ""they said"",\nclimbed."|1990',
        "||",
        "b||2001",
    ]
    (tmp_path / "t.csv").write_text("\n".join(lines).replace("|", separator), "utf-8-sig")
    assert read(tmp_path / "t.csv", text_column="body") == ROWS


def test_spaces_after_separators_and_in_column_names(tmp_path):
    (tmp_path / "t.csv").write_text('id, Full Text, year\na, "Well, yes", 1990\n')
    assert read(tmp_path / "t.csv", text_column="full_text") == [
        ("a", "Well, yes", {"year": "1990"})
    ]


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1251"])
def test_json_lines_longer_than_their_head(tmp_path, monkeypatch, encoding, line_end):
    monkeypatch.setattr("deepmet.inputs.text.HEAD_BYTES", 333)
    texts = [f"Время летит быстро, как птица номер {number}." for number in range(40)]
    lines = (json.dumps({"text": text}, ensure_ascii=False) for text in texts)
    (tmp_path / "t.jsonl").write_bytes(line_end.join(lines).encode(encoding))
    assert [text for _, text, _ in read(tmp_path / "t.jsonl")] == texts


@pytest.mark.parametrize(("typed", "label"), [("1,00", 1), ("0.0", 0), ("ИСТИНА", 1), (" No ", 0)])
def test_labels_as_typed(typed, label):
    assert parse_label(typed, "here") == label


def test_commas_in_a_single_column_are_text(tmp_path):
    (tmp_path / "t.csv").write_text('text\nWell, yes\n"No, never"\n')
    assert [text for _, text, _ in read(tmp_path / "t.csv")] == ["Well, yes", "No, never"]


def test_a_workbook_gives_every_worksheet_with_the_header(tmp_path, capsys):
    book = openpyxl.Workbook()
    book.active.append(["Notes only"])
    for name, text, columns in ROWS:
        sheet = book.create_sheet(name)
        for row in (["Title"], [], ["id", "Text", "year"], [name, text, int(columns["year"])]):
            sheet.append(row)
    book.save(tmp_path / "t.xlsx")
    assert read(tmp_path / "t.xlsx") == ROWS
    assert "for lack of the header: Sheet" in capsys.readouterr().err


def test_a_word_file_gives_tables_tracked_changes_and_notes(tmp_path):
    document = docx.Document()
    paragraph = document.add_paragraph("Prices ")._p
    paragraph.append(parse_xml(f"<w:del {W}><w:r><w:delText>rose</w:delText></w:r></w:del>"))
    paragraph.append(
        parse_xml(f"<w:ins {W}><w:r><w:t>soared</w:t><w:br/><w:t>on</w:t></w:r></w:ins>")
    )
    document.add_table(1, 1).cell(0, 0).text = "In a cell"
    note = "<w:footnote><w:p><w:r><w:t>A note</w:t></w:r></w:p></w:footnote>"
    notes = f"<w:footnotes {W}>{note}</w:footnotes>"
    part = docx.opc.part.Part(
        docx.opc.packuri.PackURI("/word/footnotes.xml"), "text/xml", notes.encode()
    )
    document.part.relate_to(part, docx.opc.constants.RELATIONSHIP_TYPE.FOOTNOTES)
    document.save(tmp_path / "a.docx")
    assert read(tmp_path / "a.docx")[0][1] == "Prices soared\non\n\nIn a cell\n\nA note"


def test_conll_tokens_and_sentences_are_kept(tmp_path, detector):
    tokens = [
        ["New York", "did", "n't", "-LRB-", "well", "-", "known", "...", "No."],
        ["!"],
        ["go"],
    ]
    body = "\n\n".join("\n".join(f"{token}\tX" for token in line) for line in tokens)
    (tmp_path / "a.conll").write_text(f"# newdoc id = first\n{body}\n")
    (analysis,) = detector.pipe(study.read_documents(tmp_path / "a.conll"))
    assert analysis.id == "first"
    assert [w.text for w in analysis.words] == [
        "New York",
        "did",
        "n't",
        "well",
        "known",
        "No.",
        "go",
    ]
    study.write([analysis], tmp_path / "s.jsonl")
    study.write(study.read(tmp_path / "s.jsonl"), tmp_path / "b.conll")
    (again,) = study.read_documents(tmp_path / "b.conll")
    assert [[token for token, *_ in line] for line in again.tokens] == tokens


def test_a_folder_names_each_texts_subfolder_and_skips_an_earlier_output(
    tmp_path, detector, capsys
):
    (tmp_path / "news").mkdir()
    (tmp_path / "news/a.txt").write_text("Go")
    (tmp_path / "news/~$a.docx").write_text("lock")
    study.write(detector.pipe(study.read_documents(tmp_path)), tmp_path / "study.jsonl")
    expected = [(str(tmp_path / "news/a.txt"), "Go", {"folder": "news"})]
    assert read(tmp_path) == read(tmp_path / "study.jsonl") == expected
    assert "study.jsonl, which is an output" in capsys.readouterr().err


@pytest.mark.parametrize("name", ["a.docx", "a.xlsx", "a.pdf", "a.csv"])
def test_an_unreadable_file_is_named(tmp_path, name):
    with zipfile.ZipFile(tmp_path / name, "w") as archive:
        archive.writestr("other", json.dumps({}))
    with pytest.raises(DeepMetError, match=name):
        read(tmp_path / name)


@given(st.text(st.characters(codec="utf-8", exclude_characters="\0\ufeff")))
@example("Nare 👨\u200d🔧 ✅")
def test_any_unicode_text_is_read_as_it_was_written(text):
    for encoding in ("utf-8", "utf-8-sig", "utf-16"):
        assert decode(text.encode(encoding), "file") == text


def test_windows_1251_is_read_and_utf_16_without_its_mark_is_refused():
    assert decode("Время летит быстро.".encode("cp1251"), "file") == "Время летит быстро."
    with pytest.raises(DeepMetError, match="file is not text"):
        decode("Time flew.".encode("utf-16-le"), "file")
