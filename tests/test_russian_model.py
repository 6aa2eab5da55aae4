"""Russian through the shared scripts and interfaces, on a tiny encoder."""

import json
import math

import pandas as pd
import pytest
import torch
from helpers import RUSSIAN, build_encoder, cli, run_train, scores
from hypothesis import given
from hypothesis import strategies as st

pytest.importorskip("pymorphy3", reason="the ru extra is not installed")

import preprocess
from deepmet import DeepMetError, Detector
from deepmet.corpora.passages import some_blocks, to_passages
from deepmet.corpora.store import Corpus
from deepmet.evaluation.scoring import load_scores
from deepmet.training.balance import Balance
from deepmet.training.run import Run
from deepmet.training.trainer import DeepMetTrainer

CLEAN = "Ежик съел все яблоки, а оса села на Хлеб. Все это видно им. Кот спит."
TYPED = {"е": "е ё e é е\u0301 е\u0308", "о": "о o ó о\u0301", "а": "а a а\u0300", "и": "и и\u0301"}
TYPED |= {"с": "с c", "Е": "Е Ё E", "Х": "Х X", "В": "В B", "К": "К K"}


@pytest.fixture(scope="module")
def russian_corpus(tmp_path_factory):
    folder = tmp_path_factory.mktemp("russian") / "corpus"
    paths = ["--input", str(RUSSIAN / "verbs.csv"), "--output_dir", str(folder)]
    preprocess.main(["--format", "russian", *paths])
    return folder


@pytest.fixture(scope="module")
def russian_run(tmp_path_factory, russian_corpus, corpus):
    encoder = build_encoder("xlm-roberta", tmp_path_factory.mktemp("xlm"))
    flags = f"--running_text {corpus} --fold_by genre --lora_rank 2 --load_best_model_at_end false"
    flags += " --eval_strategy no --last_epoch_weight 15"
    return run_train(encoder, russian_corpus, tmp_path_factory.mktemp("ru") / "run", flags)


@pytest.fixture(scope="module")
def russian(russian_run):
    return Detector.from_pretrained(russian_run / "fold-0", lang="ru")


def test_only_the_verb_is_labelled_and_every_word_is_tagged(russian_corpus):
    corpus = Corpus.load(russian_corpus)
    triples = corpus.triples("train")
    first = triples[triples["sentence"] == "Инфляция съела все их сбережения."]
    assert first["label"].tolist() == [-1, 1, -1, -1, -1]
    assert first["pos"].tolist()[:2] == ["NOUN", "VERB"]
    assert (corpus.info.language, (triples["label"] >= 0).sum()) == ("ru", 48)


def test_folds_can_hold_whole_verbs_out(russian_run, russian_corpus):
    verbs = Corpus.load(russian_corpus).triples("train").set_index("id")["genre"]
    held = [load_scores(russian_run / f"out_of_fold/fold-{n}.csv")["id"] for n in range(3)]
    assert sorted(tuple(set(verbs[ids])) for ids in held) == [
        ("взорвать",),
        ("греть",),
        ("съедать",),
    ]


def test_the_record_credits_both_corpora_and_judges_at_the_corpus_threshold(russian_run, corpus):
    record = json.loads((russian_run / "training.json").read_text())
    assert [entry["name"] for entry in record["corpora"]] == ["Russian verbs", "sample"]
    share = Corpus.load(corpus).triples("train").query("track == 'verb'")["label"].mean()
    assert [(r["track"], r["alpha"]) for r in record["results"]] == [("Verb", round(share, 2))]
    card = (russian_run / "README.md").read_text()
    assert "only verbs were measured" in card
    assert 'detect("Инфляция' in card


def test_the_corpus_weighs_more_and_more_again_in_the_last_epoch(
    encoder, russian_corpus, corpus, tmp_path, monkeypatch
):
    seen = {0: set(), 1: set()}
    compute_loss = DeepMetTrainer.compute_loss

    def watched(trainer, model, inputs, *args, **kwargs):
        if model.training:
            labelled = inputs["labels"] >= 0
            chosen, weights = inputs["biases"][labelled] != 0, inputs["weights"][labelled]
            seen[int(trainer.state.epoch)] |= set(
                zip(chosen.tolist(), weights.tolist(), strict=True)
            )
        return compute_loss(trainer, model, inputs, *args, **kwargs)

    monkeypatch.setattr(DeepMetTrainer, "compute_loss", watched)
    flags = f"--running_text {corpus} --folds 0 --corpus_weight 2 --last_epoch_weight 15"
    run_train(encoder, russian_corpus, tmp_path, flags)
    assert seen == {0: {(False, 1), (True, 2)}, 1: {(False, 1), (True, 30)}}


@given(st.floats(0.001, 1), st.text(max_size=3))
def test_a_share_of_the_running_text_is_whole_labelled_blocks(share, seed):
    triples = pd.DataFrame({"block": [n // 3 for n in range(60)], "label": [1] * 30 + [-1] * 30})
    kept = some_blocks(triples, share, seed)
    assert kept.index.is_monotonic_increasing and set(kept["block"].value_counts()) == {3}
    assert 0 <= (kept["label"] == 1).sum() / 30 - share + 1e-9 <= 0.1 + 2e-9
    assert kept.equals(some_blocks(triples, share, seed))


def test_training_goes_on_from_a_model_of_the_running_texts_language(
    passage_run, russian_corpus, corpus, tmp_path, monkeypatch
):
    read = []
    fit = Run.fit
    monkeypatch.setattr(Run, "fit", lambda *args: read.append(args[2]) or fit(*args))
    flags = f"--from_model {passage_run}/fold-0 --running_text {corpus} --running_share 0.5"
    run_train(None, russian_corpus, tmp_path, f"{flags} --folds 0")
    for model in (tmp_path, tmp_path / "fold-0"):
        words = Detector.from_pretrained(model, lang="ru")("Время летит.").words
        assert None not in [word.score for word in words]
    blocks = set(Corpus.load(corpus).triples("train")["block"])
    assert len(blocks & set(read[0]["block"])) == math.ceil(len(blocks) / 2)


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ("--corpus_weight 2", "--corpus_weight must be above 0, and needs --running_text"),
        ("--running_text r --running_share 0", "--running_share must be above 0"),
        ("--more_repeats 2", "--more_repeats must be at least 1, and needs --more_examples"),
        ("--more_examples m --teacher t --unlabelled u", "--more_examples is for folds"),
        ("--running_text r --running_share 15", "--running_share must be from 0 to 1"),
    ],
)
def test_an_impossible_mixture_is_refused(flags, cause, tmp_path):
    with pytest.raises(DeepMetError, match=cause):
        run_train(None, "corpus", tmp_path, flags)


def table_corpus(folder, *rows):
    folder.with_suffix(".csv").write_text("\n".join(["sentence;word;label", *rows]))
    flags = f"--format table --lang ru --input {folder}.csv --output_dir {folder}"
    preprocess.main(flags.split())
    return folder


def test_more_examples_train_every_fold_and_are_never_scored(
    encoder, russian_corpus, corpus, tmp_path, monkeypatch
):
    rows = ["Время летит.;летит;1", "Годы бегут.;бегут;1", "Птица летит.;летит;0"]
    more, read = table_corpus(tmp_path / "more", *rows), []
    fit = Run.fit
    monkeypatch.setattr(Run, "fit", lambda *args: read.append(args[2:]) or fit(*args))
    flags = f"--running_text {corpus} --more_examples {more} --more_repeats 2 --folds 0 1"
    run = run_train(encoder, russian_corpus, tmp_path / "run", flags)
    assert len(read) == 2
    for training, validation in read:
        added = training[training["id"].str.startswith("more") & (training["label"] >= 0)]
        assert added["query"].tolist() == ["летит", "бегут", "летит"] * 2
        assert not validation["id"].str.startswith("more").any()
        assert len(to_passages(added)) == 6
        # Two in three are metaphors, so their odds are twice those of the corpus.
        own = training.loc[training["id"].str.startswith("verbs"), "bias"]
        assert added["bias"].tolist() == pytest.approx([own.iloc[0] + math.log(2)] * 6)
    assert "more" in [c["name"] for c in json.loads((run / "training.json").read_text())["corpora"]]


def test_more_examples_may_not_leak_the_corpus_or_be_in_another_language(
    encoder, russian_corpus, corpus, tmp_path
):
    leaky = table_corpus(tmp_path / "more", "инфляция съела все их сбережения;съела;1")
    for more, cause in ((leaky, "is in both --corpus and"), (corpus, "in the language of")):
        with pytest.raises(DeepMetError, match=cause):
            run_train(encoder, russian_corpus, tmp_path / "run", f"--more_examples {more}")


def test_alpha_flags_the_running_texts_share_of_the_other_verbs():
    others = pd.DataFrame({"pos": "VERB", "label": -1, "score": [n / 100 for n in range(100)]})
    rest = pd.DataFrame({"pos": ["NOUN", "VERB"] * 50, "label": [-1, 1] * 50, "score": 0.99})
    balance = Balance(chosen=0.5, running=0.25)
    assert balance.alpha(pd.concat([others, rest])) == 0.75
    assert (balance.bias, balance.threshold) == (pytest.approx(math.log(3)), 0.25)


def test_the_bias_moves_the_loss_and_not_the_scores(russian):
    ids, ones = torch.tensor([[0, 7, 8, 2]]), torch.ones(1, 4)
    plain, biased = (russian.pipeline.model(ids, labels=ones, biases=b * ones) for b in (0, 2))
    assert torch.equal(plain.logits, biased.logits)
    odds = plain.logits[..., 1] - plain.logits[..., 0]
    assert biased.loss.item() == pytest.approx(-(odds + 2).sigmoid().log().mean().item(), abs=1e-5)


@given(st.tuples(*(st.sampled_from(TYPED[c].split() if c in TYPED else [c]) for c in CLEAN)))
def test_yo_stress_and_look_alikes_change_nothing(russian, letters):
    text = "".join(letters)
    typed, clean = russian(text), russian(CLEAN)
    assert scores(typed) == scores(clean)
    assert [word.sentence for word in typed.words] == [0] * 9 + [1] * 4 + [2] * 2
    assert [word.text for word in typed.words] == [word.strip(",.") for word in text.split()]


def test_a_model_that_saw_only_lone_russian_sentences_reads_each_alone(russian, russian_run):
    for detector in (russian, Detector.from_pretrained(russian_run)):
        alone, beside = detector.pipe(["Время летит.", "Время летит. Птица поёт."])
        assert scores(beside)[:2] == pytest.approx(scores(alone), abs=1e-5)
        assert not detector.source.config.use_neighbours


def test_int8_is_not_the_default(russian_run):
    assert Detector.from_pretrained(russian_run, precision="auto").backend.startswith("torch")


def test_a_query_is_found_in_any_spelling(russian):
    (found,) = russian.pipeline("Ёжик cъе\u0301л мёд.", query="съел мед")
    assert (found["start"], found["end"]) == (5, 14)


def test_an_english_model_names_the_language_option(passage_run, capsys, caplog, tmp_path):
    (tmp_path / "t.txt").write_text("Time flew. Кошка cъeлa рыбу.")
    flags = ["--model", passage_run, "--format", "jsonl"]
    status, out, _ = cli(capsys, "tag", tmp_path / "t.txt", *flags)
    assert [word["score"] is None for word in json.loads(out)["words"]] == [0, 0, 1, 1, 1]
    (notice,) = caplog.messages
    assert status == 0 and notice.startswith("3 words") and "--lang" in notice


def test_training_does_not_go_on_in_another_language(passage_run, russian_corpus, tmp_path):
    with pytest.raises(DeepMetError, match="is a model for 'en', and the corpus is in 'ru'"):
        run_train(None, russian_corpus, tmp_path, f"--from_model {passage_run}/fold-0")


def test_russian_text_is_never_preprocessed_as_english(tagger, tmp_path):
    (tmp_path / "t.txt").write_text("Время M_летит. Птица летит.")
    flags = f"--format marked --input {tmp_path}/t.txt --output_dir {tmp_path}/c".split()
    with pytest.raises(DeepMetError, match="give --lang ru"):
        preprocess.main([*flags, "--spacy_model", tagger])
    preprocess.main([*flags, "--lang", "ru"])
    triples = Corpus.load(tmp_path / "c").triples("train")
    assert triples.query("track == 'verb'")["label"].tolist() == [1, 0]


def test_a_russian_corpus_has_the_words_and_sentences_that_tagging_finds(russian, tmp_path):
    text = "Он уехал в г. Тверь, т.е. домой. Время летит."
    (tmp_path / "t.txt").write_text(text.replace("летит", "M_летит"))
    (tmp_path / "t.csv").write_text(f"sentence;word;label\n{text};летит;1\n")
    words = [word.text for word in russian(text).words]
    for form, file, sentences in (("marked", "t.txt", 2), ("table", "t.csv", 1)):
        paths = ["--input", f"{tmp_path}/{file}", "--output_dir", f"{tmp_path}/{form}"]
        preprocess.main(["--format", form, "--lang", "ru", *paths])
        triples = Corpus.load(tmp_path / form).triples("train")
        assert (triples["query"].tolist(), triples["sentence"].nunique()) == (words, sentences)
