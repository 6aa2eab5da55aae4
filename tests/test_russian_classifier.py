"""The feature classifier for Russian verbs."""

import csv
import io
import json
import math
import random

import numpy as np
import pytest
from helpers import ROOT, RUSSIAN, cli

pytest.importorskip("natasha", reason="the ru extra is not installed")

from sklearn.base import clone
from sklearn.model_selection import cross_val_score

from deepmet import DeepMetError, choices
from deepmet.russian import context, experiments, syntax
from deepmet.russian.association import association
from deepmet.russian.classifier import VerbClassifier
from deepmet.russian.published import Published
from deepmet.russian.semantics import load_vectors, similarities
from deepmet.russian.sentences import Example, read_examples, verb_use

TABLE = RUSSIAN / "verbs.csv"
SENTENCE = "Вчера, как говорится, старая кошка «съела» на кухне свежую рыбу и ушла спать."
USE = verb_use(SENTENCE, "съесть")
PAIRS = [("Налоги съели прибыль.", "съесть"), ("Собака съела рыбу и хлеб.", "съедать")]


@pytest.fixture(scope="module")
def sample():
    return tuple(zip(*read_examples(TABLE), strict=True))


@pytest.fixture(scope="module")
def real(data):
    return read_examples(data / "russian/all_verbs.csv")


@pytest.mark.parametrize("form", ["съёла", "съе\u0301ла", "cъeлa", "съéла", "СЪЕЛА", "съевшая"])
def test_the_verb_is_found_however_it_is_typed(form):
    assert verb_use(f"Кошка {form} рыбу.", "съедать")[1:] == (1, "съедать")


def test_a_row_without_its_verb_is_named(tmp_path):
    (tmp_path / "t.csv").write_text("sentence,verb,label\nКошка спит.,греть,0\n")
    with pytest.raises(DeepMetError, match="line 2: the sentence holds no form of греть"):
        read_examples(tmp_path / "t.csv")


def test_windows():
    def lemmas(size):
        return [form.lemma for form in context.window(USE, size).content]

    assert lemmas("2") == ["старый", "кошка", "кухня"]
    assert lemmas("4")[-2:] == ["свежий", "рыба"]
    assert lemmas("sentence")[-2:] == ["уйти", "спать"]
    assert {"кошка", "рыба"} <= set(lemmas("arguments"))
    assert "спать" not in lemmas("arguments")


def test_a_participle_has_its_noun_as_an_argument():
    links = [(1, "amod"), (3, "nsubj"), (0, "obl"), (-1, "root"), (3, "punct")]
    assert syntax.around(0, links) == [0, 1, 2]
    assert syntax.around(3, links) == [0, 1, 3]


def test_a_sentence_is_parsed_once(sample, monkeypatch):
    VerbClassifier(window="arguments").fit(*sample)
    monkeypatch.setattr(syntax, "_parser", None)
    assert VerbClassifier("morph", "arguments", ngram=2).fit(*sample).score(*sample) > 0.5


def test_a_long_stream_of_sentences_keeps_few_parses(sample, monkeypatch):
    monkeypatch.setattr(syntax, "_found", {})
    monkeypatch.setattr(syntax, "MOST_PARSES", 4)
    uses = sample[0][:9]
    first = syntax.arguments(uses[:6])
    assert syntax.arguments(uses[5:])[0] == first[5]
    assert set(syntax._found) == set(uses[5:])
    assert syntax.arguments(uses[:6]) == first


@pytest.mark.parametrize(
    ("configuration", "expected"),
    [
        ("pos-pos", "NOUN VERB на NOUN ."),
        ("short-short", "NOUN,anim,nomn VERB,perf,past,indc на NOUN,inan,loct ."),
        ("full-short", "NOUN,anim,nomn VERB,perf,past,sing,indc,femn на NOUN,inan,loct ."),
        (
            "short-full",
            "NOUN,femn,anim,nomn,sing VERB,perf,past,indc на NOUN,femn,inan,loct,sing .",
        ),
    ],
)
def test_grammemes(configuration, expected):
    tags = expected.split()
    window = context.window(verb_use("Кошка съела на кухне.", "съесть"), "sentence")
    assert window.grammemes(configuration, 1) == tags
    assert window.grammemes(configuration, 3) == [" ".join(tags[n : n + 3]) for n in range(3)]


def test_surface_signals():
    assert context.flag_words(USE) == {"flag words": 1}
    assert list(context.quotation_marks(USE).values()) == [True, True]
    assert list(context.quotation_marks(verb_use('Кот "Ус" съел суп', "съесть")).values()) == [1, 0]
    assert context.length(USE) == {"sentence length": 13}


@pytest.mark.parametrize(
    ("measure", "expected"),
    [
        ("delta-p", 0.3 - 0.05),
        ("weirdness", math.log((3.5 / 10) / (1.5 / 20))),
        ("t-test", 0.25 / math.sqrt(0.3 / 10 + 0.05 / 20)),
        ("log-likelihood", 2 * (3 * math.log(3 / (4 / 3)) + math.log(1 / (8 / 3)))),
        ("kl", 0.35 * math.log((3.5 / 10) / (1.5 / 20))),
    ],
)
def test_association_measures_and_their_symmetry(measure, expected):
    a, b = np.array([3, 7, 0]), np.array([1, 17, 2])
    assert association(measure, a, b)[0] == pytest.approx(expected)
    assert association(measure, b, a) == pytest.approx(-association(measure, a, b))


def test_similarities_from_a_word2vec_file(tmp_path):
    file = tmp_path / "v.vec"
    file.write_text("3 2\nсъесть_VERB 2 0\nкошка_NOUN 0 1\nмёд_NOUN 0.6 0.8\n")
    vectors = load_vectors(str(file))
    window = context.window(verb_use("Кошка съела мед и рыбу.", "съесть"), "sentence")
    plain, augmented = (list(similarities(window, vectors, a).values()) for a in (False, True))
    assert plain == pytest.approx([1.4 / 6, 0.8 / 3, 1.4 / 6 - 0.8 / 3])
    assert augmented[:2] == pytest.approx([1.4 / 3, (0.8 + 2 * 1.4 / 3) / 3])


def test_it_is_a_scikit_learn_estimator(sample):
    classifier = clone(VerbClassifier("lex"))
    assert cross_val_score(classifier, *sample, cv=4).mean() > 0.7
    assert classifier.fit(*sample).predict(PAIRS).tolist() == [1, 0]
    with pytest.raises(DeepMetError, match="not 'syntax'"):
        VerbClassifier("lex+syntax").fit(*sample)


@pytest.mark.parametrize("measure", choices.MEASURES)
def test_a_stored_model_decides_alike_and_its_reasons_add_up(sample, measure, tmp_path):
    classifier = VerbClassifier("+".join(choices.FEATURES), measure=measure).fit(*sample)
    classifier.save(tmp_path / "m.json")
    stored = VerbClassifier.load(tmp_path / "m.json")
    margins = stored.decision_function(PAIRS)
    assert margins.tolist() == classifier.decision_function(PAIRS).tolist()
    sums = [sum(reason.effect for reason in stored.explain(pair)) for pair in PAIRS]
    assert sums[0] - sums[1] == pytest.approx(margins[0] - margins[1])
    with pytest.raises(DeepMetError, match="already exists"):
        classifier.save(tmp_path / "m.json")


def test_the_stored_model_of_format_1_opens():
    stored = VerbClassifier.load(ROOT / "tests/stored/format-1/russian-classifier.json")
    assert stored.predict(PAIRS).tolist() == [1, 0]


def test_duplicates_share_a_fold():
    examples = read_examples(TABLE)
    folds = experiments.assign_folds(examples * 2, seed=1)
    assert folds[:48].tolist() == folds[48:].tolist()
    assert set(folds) == set(range(5))


def test_the_commands(capsys, tmp_path):
    model = tmp_path / "m.json"
    assert "48 sentences of 3 verbs" in cli(capsys, "ru", "train", TABLE, "-o", model)[1]
    assert json.loads(model.read_text())["settings"]["features"] == "lex+morph"
    (tmp_path / "t.txt").write_bytes(" ".join(s for s, _ in PAIRS).encode("cp1251"))
    out = cli(capsys, "ru", "predict", model, tmp_path / "t.txt", "--explain", 9, "--csv")[1]
    rows = list(csv.DictReader(io.StringIO(out.lstrip("\ufeff"))))
    assert [(row["verb"], row["metaphor"]) for row in rows] == [("съели", "1"), ("съела", "0")]
    assert "прибыль +" in rows[0]["reasons"]
    out = cli(capsys, "ru", "evaluate", TABLE, "--features", "lex", "quotes+flags")[1]
    assert "(0.82)" in next(line for line in out.splitlines() if experiments.TOGETHER in line)
    figure = tmp_path / "w.svg"
    assert cli(capsys, "ru", "windows", TABLE, "--verbs", "съесть", "-o", figure)[0] == 0
    assert "съедать" in figure.read_text()
    status, _, error = cli(capsys, "ru", "predict", TABLE, TABLE)
    assert (status, error.count("\n")) == (1, 1)


def test_the_whole_corpus_is_read_and_matched_with_the_published_table(real, data):
    assert len(real) == 7_168
    published = Published(data / "russian/published_accuracy.csv")
    assert sum(bool(published.accuracy(verb, "lex")) for verb in {e.use.verb for e in real}) == 20


def test_it_reaches_the_published_accuracy(real):
    found = experiments.accuracies(VerbClassifier(), real, unseen=False)
    assert found[experiments.TOGETHER] >= 0.83
    assert found[experiments.MEAN] >= 0.855


def test_shuffled_labels_leave_nothing_to_learn(real):
    labels = random.Random(0).sample([example.label for example in real], len(real))
    shuffled = [Example(example.use, label) for example, label in zip(real, labels, strict=True)]
    found = experiments.accuracies(VerbClassifier(), shuffled, unseen=False)
    assert found[experiments.TOGETHER] == pytest.approx(0.5, abs=0.025)
    assert found[experiments.MEAN] == pytest.approx(0.5, abs=0.025)
