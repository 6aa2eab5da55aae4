"""Text to words and sentences."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

import processing_deepmet
from processing_deepmet import clause_of, find_query, split_sentences, usual_case, word_spans


def split(text):
    return [[s.text[start:end] for start, end in s.spans] for s in split_sentences(text)]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("", []),
        (" \n ... 😀", []),
        ("A well-known fact.", [["A", "well-known", "fact"]]),
        ("It isn’t here—yet", [["It", "is", "n’t", "here", "yet"]]),
        ("A title\n\nThe text", [["A", "title"], ["The", "text"]]),
        ("A title\r\n \r\nThe text", [["A", "title"], ["The", "text"]]),
        ("One\nline\r\nonly", [["One", "line", "only"]]),
        ("No\xa0break. Cafe\u0301. Co\xadop.", [["No", "break"], ["Cafe\u0301"], ["Co\xadop"]]),
        ("\ufeffGo  😀home", [["Go", "home"]]),
        ("Stop" + "!" * 5000 + " Now", [["Stop"], ["Now"]]),
    ],
)
def test_words_and_sentences(text, expected):
    assert split(text) == expected


def test_an_opening_quote_starts_its_own_sentence():
    texts = [sentence.text for sentence in split_sentences('He left. "Go," she said. (Yes.)')]
    assert texts == ["He left.", '"Go," she said.', "(Yes.)"]


@given(st.text(st.sampled_from("ab Z9.,!?'’\"()-—\n\r\t\xa0😀é_/")) | st.text())
def test_every_letter_and_digit_is_in_exactly_one_word(text):
    sentences = list(split_sentences(text))
    covered = [index for start, end in word_spans(sentences) for index in range(start, end)]
    assert covered == sorted(set(covered))
    assert {index for index, c in enumerate(text) if c.isalnum() and c != "ʼ"} <= set(covered)
    for sentence in sentences:
        assert text[sentence.start :].startswith(sentence.text)
        assert all(0 <= start < end <= len(sentence.text) for start, end in sentence.spans)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("PRICES SOAR AS I SLEEP", "Prices soar as I sleep"),
        ("Prices Soar in the Run-up to May", "Prices soar in the run-up to may"),
        ("“Don’T Fuel The Cafe\u0301s’ War”", "“Don’t fuel the cafe\u0301s’ war”"),
        ("This TV is a DISASTER, DO NOT BUY it.", "This TV is a disaster, do not buy it."),
        ("ЦЕНЫ ВЗЛЕТЕЛИ", "Цены взлетели"),
        ("Then Mary met John in the US.", None),
        ("A US firm", None),
        ("off to Bath", None),
        ("1,000!", None),
    ],
)
def test_headlines_and_shouting_are_read_in_the_usual_case(text, expected):
    assert usual_case(text) == (expected or text)


@given(st.text(st.sampled_from("aAiIİßΣǅЯя .-’1")) | st.text())
def test_the_usual_case_moves_no_letter(text):
    for new, old in zip(usual_case(text), text, strict=True):
        assert new.lower()[0] == old.lower()[0] or new == "ς"


def test_a_clause_is_cut_at_commas_but_not_inside_numbers():
    text = "Well, it cost 1,000 pounds, she said."
    assert text[slice(*clause_of(text, (9, 13)))] == "it cost 1,000 pounds"


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("give up", ["Give  up", "give up"]),
        ("don't", ["don’t"]),
        ("do", ["do"]),
        ("up!", ["up", "up"]),
        ("giv", []),
        ("...", []),
        ("", []),
    ],
)
def test_a_query_is_found_as_whole_words(query, expected):
    text = "Give  up? I don’t give up! Forgive upstarts."
    found = find_query(text, query, word_spans(split_sentences(text)))
    assert [text[start:end] for start, end in found] == expected


def test_the_splitter_forgets_old_word_forms(monkeypatch):
    monkeypatch.setattr(processing_deepmet, "MOST_WORD_FORMS", 2000)
    for start in range(0, 9000, 3000):
        words = [f"form{number}" for number in range(start, start + 3000)]
        assert split(" ".join(words)) == [words]
    assert len(processing_deepmet._splitter("en")[0].vocab) < 4000
