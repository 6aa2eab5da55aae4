"""`train.py`: folds, resuming, merging, distillation and continued training."""

import json
import shutil

import pandas as pd
import pytest
import torch
from helpers import ROOT, TEXT, run_train, scores, weights
from safetensors.torch import load_file

from deepmet import DeepMetError, Detector
from deepmet.corpora.passages import assign_folds
from deepmet.corpora.store import Corpus
from deepmet.evaluation.metrics import choose_alpha
from deepmet.evaluation.scoring import load_scores, score_triples
from deepmet.options import ScriptParser
from deepmet.training.arguments import DataArguments, ModelArguments, ReadingArguments, RunArguments
from deepmet.training.lora import add_lora
from deepmet.training.run import Run
from deepmet.training.shortcuts import dropout, quick_layers
from deepmet.training.trainer import DeepMetTrainer
from pipeline_deepmet import MetaphorDetectionPipeline

GROUPS = (ModelArguments, ReadingArguments, DataArguments, RunArguments)


def read(folder, name="config.json"):
    return json.loads((folder / name).read_text())


@pytest.fixture
def fitted(monkeypatch):
    """The training and validation triples of each model that gets trained."""
    seen, fit = {}, Run.fit

    def spy(self, name, training, validation):
        seen[name] = training, validation
        return fit(self, name, training, validation)

    monkeypatch.setattr(Run, "fit", spy)
    return seen


@pytest.mark.parametrize("run", ["passage_run", "query_run"])
def test_alpha_comes_from_the_saved_models_out_of_fold_scores(run, request, corpus):
    folder = request.getfixturevalue(run)
    saved = [load_scores(folder / f"out_of_fold/fold-{n}.csv") for n in (0, 1)]
    triples = Corpus.load(corpus).triples("train")
    held_out = triples[assign_folds(triples, 3, seed=42) == 0]
    again = score_triples(Detector.from_pretrained(folder / "fold-0").pipeline, held_out)
    assert saved[0]["id"].tolist() == again["id"].tolist()
    assert saved[0]["score"].tolist() == pytest.approx(again["score"].tolist(), abs=1e-4)
    both = pd.concat(saved)
    assert read(folder)["alpha"] == choose_alpha(both["score"], both["label"])


def test_training_learns_and_keeps_its_best_epoch(encoder, corpus, tmp_path, monkeypatch):
    history, validate = [], DeepMetTrainer._validate
    monkeypatch.setattr(
        DeepMetTrainer, "_validate", lambda *a: history.append(validate(*a)) or dict(history[-1])
    )
    run_train(encoder, corpus, tmp_path, "--folds 0 --num_train_epochs 25")
    f1 = [epoch["f1"] for epoch in history[:25]]
    assert read(tmp_path / "fold-0", "training.json")["results"][0]["f1"] == max(f1) > f1[0]


@pytest.mark.parametrize("flags", ["--lora_rank 2", "--lora_rank 2 --bf16 true", ""])
def test_a_killed_run_resumes_to_the_same_weights(encoder, corpus, tmp_path, monkeypatch, flags):
    flags += " --folds 0 --num_train_epochs 3"
    whole = run_train(encoder, corpus, tmp_path / "whole", flags)
    epochs, step = [], DeepMetTrainer.training_step

    def dying(self, *args):
        epochs.append(int(self.state.epoch or 0))
        if epochs.count(2) == 1 and not (tmp_path / "died").exists():
            (tmp_path / "died").touch()
            raise KeyboardInterrupt
        return step(self, *args)

    monkeypatch.setattr(DeepMetTrainer, "training_step", dying)
    with pytest.raises(KeyboardInterrupt):
        run_train(encoder, corpus, tmp_path / "killed", flags)
    (tmp_path / "killed/checkpoints/fold-0/checkpoint-999").mkdir()
    epochs.clear()
    resumed = run_train(encoder, corpus, tmp_path / "killed", flags)
    assert set(epochs) == {2}
    assert weights(resumed / "fold-0") == weights(whole / "fold-0")
    assert not [path for path in resumed.rglob("*") if path.suffix in (".bin", ".pt", ".pth")]


def test_finished_folds_are_kept_and_joined(encoder, corpus, passage_run, tmp_path, fitted):
    folder = shutil.copytree(passage_run, tmp_path / "run")
    (folder / "fold-0/README.md").write_text("My own card")
    run_train(encoder, corpus, folder, "--lora_rank 4 --folds 1 2")
    assert list(fitted) == ["fold-2"]
    assert len(read(folder)["folds"]) == 3
    assert (folder / "fold-0/README.md").read_text() == "My own card"
    assert {result["split"] for result in read(folder, "training.json")["results"]} == {
        "out-of-fold"
    }


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("--lora_rank 8", "lora_rank = 4, not 8"),
        ("--folds 3", "--folds must be from 0 to 2"),
        ("--num_folds 10", "9 labelled blocks"),
        ("--num_layers 5", "has 2 layers"),
        ("--epochs 3", "--epochs"),
        ("--teacher en", "go together"),
        ("--teacher_temperature 2", "--teacher_temperature needs --teacher"),
        ("--teacher_merge 2", "--teacher_merge needs --teacher"),
        ("--teacher_precision fp32", "--teacher_precision needs --teacher"),
        ("--teacher_cache scores", "--teacher_cache needs --teacher"),
        ("--teacher en --unlabelled a.txt --teacher_temperature 0", "at least 1"),
    ],
)
def test_options_that_cannot_work_are_refused(encoder, corpus, passage_run, flags, message):
    with pytest.raises(ValueError, match=message):
        run_train(encoder, corpus, passage_run, flags)


def test_a_folder_of_other_files_is_not_written_into(encoder, corpus, tmp_path):
    (tmp_path / "README.md").write_text("mine")
    with pytest.raises(DeepMetError, match="holds no run"):
        run_train(encoder, corpus, tmp_path)


@pytest.mark.parametrize("recipe", sorted(ROOT.glob("recipes/*.yaml")), ids=lambda path: path.stem)
def test_every_recipe_parses_and_flags_override_it(recipe):
    flags = f"--corpus c --output_dir o --num_train_epochs 7 --recipe {recipe}".split()
    flags += "--running_text r --more_examples m".split() * (recipe.stem == "russian")
    flags += "--teacher t --unlabelled u".split() * ("--teacher" in recipe.read_text())
    *_, args = ScriptParser(GROUPS).parse(flags)
    assert args.num_train_epochs == 7
    assert args.learning_rate != RunArguments.learning_rate


def test_a_misspelt_recipe_option_is_named(tmp_path):
    (tmp_path / "r.yaml").write_text("learning_rat: 1e-3")
    with pytest.raises(DeepMetError, match=r"r\.yaml: there is no option named learning_rat"):
        ScriptParser(GROUPS).parse(["--recipe", str(tmp_path / "r.yaml")])


@pytest.mark.parametrize("name", ["fold-0", "merged-0-1"])
def test_the_adapter_is_the_full_model(passage_run, name):
    small, full = (Detector.from_pretrained(passage_run / x / name) for x in ("adapters", ""))
    assert scores(small(TEXT)) == pytest.approx(scores(full(TEXT)), abs=2e-3)
    assert small.alpha == full.alpha


def test_folds_start_alike_and_merge_into_their_mean(encoder, corpus, passage_run, tmp_path):
    still = run_train(encoder, corpus, tmp_path, "--lora_rank 2 --folds 0 1 --learning_rate 0")
    adapters = [load_file(still / f"adapters/fold-{n}/adapter.safetensors") for n in (0, 1)]
    torch.testing.assert_close(*adapters)
    first, second, merged = (
        load_file(passage_run / name / "model.safetensors")
        for name in ("fold-0", "fold-1", "merged-0-1")
    )
    torch.testing.assert_close(merged, {name: (first[name] + second[name]) / 2 for name in first})
    assert Detector.from_pretrained(passage_run / "merged-0-1").alpha == read(passage_run)["alpha"]


def test_a_cross_test_neither_trains_nor_chooses(encoder, corpus, tmp_path, fitted):
    run_train(encoder, corpus, tmp_path, "--cross_test --num_train_epochs 1")
    tested = []
    for name, (training, validation) in fitted.items():
        ids = load_scores(tmp_path / f"cross_test/{name}.csv")["id"].tolist()
        assert not set(ids) & {*training["id"], *validation["id"]}
        assert not set(training["id"]) & set(validation["id"])
        tested += ids
    assert sorted(tested) == sorted(Corpus.load(corpus).triples("train")["id"])
    pooled = read(tmp_path, "training.json")["results"][2]
    assert (pooled["split"], pooled["targets"]) == ("cross-test", len(tested))


@pytest.mark.parametrize("run", ["passage_run", "query_run"])
def test_distillation(run, request, encoder, corpus, tmp_path, fitted, monkeypatch):
    teacher = request.getfixturevalue(run)
    fitted.clear()
    texts = [TEXT, "Time flew. The geese flew."]
    (tmp_path / "t.jsonl").write_text("\n".join(json.dumps({"text": text}) for text in texts))
    flags = f"--teacher {teacher} --unlabelled {tmp_path}/t.jsonl --teacher_cache {tmp_path}/cache"
    student = (
        run_train(encoder, corpus, tmp_path / "one", flags + " --recased_share 0.5") / "student"
    )
    assert read(student)["alpha"] == read(teacher)["alpha"]

    training, validation = fitted["student"]
    triples, model = Corpus.load(corpus).triples("train"), Detector.from_pretrained(teacher)
    halfway = (score_triples(model.pipeline, triples)["score"] + triples["label"]) / 2
    assert training["truth"][: len(triples)].tolist() == pytest.approx(halfway.tolist(), abs=1e-4)
    unlabelled = pd.concat([training[len(triples) :], validation]).sort_values(
        "document", kind="stable"
    )
    taught = [score for text in texts for score in scores(model(text))]
    assert unlabelled["truth"].tolist() == pytest.approx(taught, abs=1e-4)
    assert not set(training["document"]) & set(validation["document"])

    labelled, score = [], MetaphorDetectionPipeline.score

    def spy(self, passages):
        labelled.append(bool(self.config.folds))
        return score(self, passages)

    monkeypatch.setattr(MetaphorDetectionPipeline, "score", spy)
    run_train(encoder, corpus, tmp_path / "two", flags + " --num_layers 1")
    assert not any(labelled)


def test_a_temperature_softens_the_teachers_scores_and_its_alpha_alike(
    encoder, corpus, passage_run, tmp_path, fitted
):
    (tmp_path / "t.jsonl").write_text("\n".join(json.dumps({"text": t}) for t in (TEXT, TEXT)))
    flags = f"--teacher {passage_run} --unlabelled {tmp_path}/t.jsonl --teacher_temperature 2"
    student = run_train(encoder, corpus, tmp_path / "run", flags) / "student"
    teacher = Detector.from_pretrained(passage_run)
    *soft, alpha = (torch.tensor([*scores(teacher(TEXT)), teacher.alpha]).logit() / 2).sigmoid()
    assert fitted["student"][1]["truth"].tolist() == pytest.approx(list(map(float, soft)), abs=1e-3)
    assert read(student)["alpha"] == round(float(alpha), 2)


def test_a_teachers_folds_can_label_as_merged_groups(
    encoder, corpus, passage_run, tmp_path, fitted
):
    (tmp_path / "t.jsonl").write_text("\n".join(json.dumps({"text": t}) for t in (TEXT, TEXT)))
    flags = f"--teacher {passage_run} --unlabelled {tmp_path}/t.jsonl --teacher_merge"
    for size, same_as in ((2, "merged-0-1"), (1, "")):
        run_train(encoder, corpus, tmp_path / str(size), f"{flags} {size}")
        expected = scores(Detector.from_pretrained(passage_run / same_as)(TEXT))
        assert fitted["student"][1]["truth"].tolist() == pytest.approx(expected, abs=1e-4)
    with pytest.raises(DeepMetError, match="must divide"):
        run_train(encoder, corpus, tmp_path / "3", f"{flags} 3")


@pytest.mark.parametrize("flags", ["", "--lora_rank 2"])
def test_continued_training_starts_from_the_model(passage_run, corpus, detector, tmp_path, flags):
    flags += f" --from_model {passage_run}/fold-0 --folds 2"
    still = run_train(None, corpus, tmp_path / "still", flags + " --learning_rate 0")
    moved = run_train(None, corpus, tmp_path / "moved", flags)
    before = pytest.approx(scores(detector(TEXT)), abs=1e-4)
    assert scores(Detector.from_pretrained(still)(TEXT)) == before
    assert scores(Detector.from_pretrained(moved)(TEXT)) != before
    with pytest.raises(DeepMetError, match="--reading cannot change"):
        run_train(None, corpus, tmp_path / "other", flags + " --reading query")


def test_training_on_from_an_adapter_gives_adapters(passage_run, corpus, tmp_path):
    flags = f"--from_model {passage_run}/adapters/merged-0-1 --lora_rank 2 --folds 0 1"
    run = run_train(None, corpus, tmp_path, flags + " --merge_folds")
    for name in ("fold-0", "merged-0-1"):
        small, full = (Detector.from_pretrained(run / x / name) for x in ("adapters", ""))
        assert scores(small(TEXT)) == pytest.approx(scores(full(TEXT)), abs=2e-3)


@pytest.mark.parametrize("used", [True, False])
def test_dropout_can_be_left_out(encoder, corpus, tmp_path, monkeypatch, used):
    shares = []

    def spy(input, p=0.5, training=True, inplace=False):
        shares.append(p * training)
        return input

    monkeypatch.setattr("deepmet.training.shortcuts.dropout", spy)
    run_train(encoder, corpus, tmp_path, f"--folds 0 --max_steps 1 --use_cpu --use_dropout {used}")
    assert shares and any(shares) == used


def test_grouping_by_length_reads_the_same_rows_with_less_padding(
    encoder, corpus, tmp_path, monkeypatch
):
    batches, step = [], DeepMetTrainer.training_step

    def spy(self, model, inputs, *args):
        batches.append(inputs)
        return step(self, model, inputs, *args)

    monkeypatch.setattr(DeepMetTrainer, "training_step", spy)
    rows, tokens = [], []
    flags = "--reading query --folds 0 --num_train_epochs 1 --per_device_train_batch_size 8"
    for order in ("random", "group_by_length"):
        run_train(encoder, corpus, tmp_path / order, f"{flags} --train_sampling_strategy {order}")
        rows.append(torch.cat([batch["query_numbers"] for batch in batches]).flatten().sort()[0])
        tokens.append(sum(batch["input_ids"].numel() for batch in batches))
        batches.clear()
    assert rows[0].tolist() == rows[1].tolist()
    assert tokens[1] < 0.9 * tokens[0]


def test_the_cheap_dropout_drops_its_share_and_keeps_the_mean():
    torch.manual_seed(0)
    dropped = dropout(torch.ones(999, 401), 0.1)
    assert (dropped == 0).float().mean() == pytest.approx(0.1, abs=0.003)
    assert dropped.mean() == pytest.approx(1, abs=0.003)
    assert dropout(dropped, 0.1, training=False) is dropped


def test_tuning_for_the_cpu_leaves_the_loss_and_gradients_as_they_are(detector):
    torch.manual_seed(0)
    model = add_lora(detector.source.load(), 3).eval()
    trained = [parameter for parameter in model.parameters() if parameter.requires_grad]
    for parameter in trained:
        torch.nn.init.normal_(parameter, std=0.2)
    batch = {"input_ids": torch.randint(5, 200, (2, 9)), "labels": torch.rand(2, 9)}

    def step():
        loss = model(**batch).loss
        return loss, *torch.autograd.grad(loss, trained, materialize_grads=True)

    expected = step()
    with quick_layers(model, bf16=False):
        torch.testing.assert_close(step(), expected)
