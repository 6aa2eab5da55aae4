import copy

import pytest
import torch
from helpers import TEXT, run_train, scores
from transformers import AutoModel

from deepmet import Detector
from deepmet.errors import DeepMetError
from deepmet.models.adapters import DOWN, UP, Adapter
from deepmet.training.pruning import removal_costs, remove
from processing_deepmet import DeepMetProcessor, split_sentences


@pytest.mark.parametrize("run", ["passage_run", "query_run"])
@pytest.mark.parametrize("seed", range(3))
def test_constant_and_unread_neurons_cost_nothing_and_no_score_moves(run, seed, request):
    source = Detector.from_pretrained(request.getfixturevalue(run) / "fold-0").source
    model = source.load().requires_grad_(False)
    torch.manual_seed(seed)
    idle = torch.rand(2, 32).argsort() < 8
    for layer, neurons in zip(model.encoder.encoder.layer, idle, strict=True):
        constant, unread = neurons.nonzero().flatten().split(4)
        layer.intermediate.dense.weight[constant] = 0
        layer.intermediate.dense.bias[constant] = 1.0
        layer.output.dense.weight[:, unread] = 0
    reader = DeepMetProcessor.for_reading(source.config, source.tokenizer)
    sentences = list(split_sentences(TEXT))
    for sentence in sentences:
        sentence.tags.extend([("NOUN", "NN")] * len(sentence.spans))
    batch = reader.collate(list(reader.rows([sentences])))

    costs, constants = removal_costs(model, [batch])
    assert costs[idle].abs().max() < costs[~idle].median() / 100
    narrower = copy.deepcopy(model)
    remove(narrower, ~idle, constants)
    del batch["query_numbers"]
    torch.testing.assert_close(narrower(**batch).logits, model(**batch).logits, atol=1e-4, rtol=0)


def test_a_pruned_adapter_matches_its_full_model_and_can_be_pruned_again(
    passage_run, corpus, tmp_path
):
    start = passage_run / "adapters/fold-0"
    for size in (24, 10):
        flags = f"--from_model {start} --feed_forward_size {size} --lora_rank 2 --folds 0 1"
        run = run_train(None, corpus, tmp_path / str(size), flags + " --merge_folds")
        start = run / "adapters/merged-0-1"
        small, full = (Detector.from_pretrained(x) for x in (start, run / "merged-0-1"))
        assert scores(small(TEXT)) == pytest.approx(scores(full(TEXT)), abs=3e-3)
        for model in (small.source.load(), Detector.from_pretrained(run).source.load().folds[1]):
            assert model.encoder.encoder.layer[1].output.dense.weight.shape == (16, size)


def test_an_adapter_and_its_full_model_are_pruned_alike(passage_run, corpus, tmp_path):
    found = []
    for form in ("adapters", ""):
        flags = f"--from_model {passage_run / form}/fold-0 --feed_forward_size 28 --folds 0"
        run = run_train(None, corpus, tmp_path / f"run-{form}", flags + " --learning_rate 0")
        found.append(scores(Detector.from_pretrained(run)(TEXT)))
    assert found[0] == pytest.approx(found[1], abs=3e-3)


def test_a_resumed_run_keeps_the_neurons_that_it_chose(passage_run, corpus, tmp_path, monkeypatch):
    flags = f"--from_model {passage_run}/fold-0 --max_steps 1 --feed_forward_size"
    run_train(None, corpus, tmp_path, f"{flags} 8 --folds 0")
    monkeypatch.setattr("deepmet.training.reshaping.prune", None)
    run_train(None, corpus, tmp_path, f"{flags} 8 --folds 1")
    assert len(Detector.from_pretrained(tmp_path).source.config.folds) == 2
    with pytest.raises(DeepMetError, match="feed_forward_size = 8, not 9"):
        run_train(None, corpus, tmp_path, f"{flags} 9")


@pytest.mark.parametrize("size", [0, 33])
def test_impossible_sizes_are_refused(passage_run, encoder, corpus, tmp_path, size):
    flag = f"--feed_forward_size {size}"
    with pytest.raises(DeepMetError, match="from 1 to 32"):
        run_train(None, corpus, tmp_path, f"--from_model {passage_run}/fold-0 {flag}")
    with pytest.raises(DeepMetError, match="give --from_model"):
        run_train(encoder, corpus, tmp_path, flag)


@pytest.fixture(scope="module")
def shallow(encoder, corpus, tmp_path_factory):
    folder = tmp_path_factory.mktemp("shallow") / "run"
    return run_train(encoder, corpus, folder, "--num_layers 1 --lora_rank 2 --folds 0")


@pytest.mark.parametrize("flags", ["", "--feed_forward_size 20"])
def test_an_adapter_takes_more_layers_from_its_encoder(shallow, encoder, corpus, tmp_path, flags):
    flags += f" --from_model {shallow}/adapters/fold-0 --num_layers 2 --lora_rank 2 --folds 0"
    run = run_train(None, corpus, tmp_path, flags)
    start = Detector.from_pretrained(run / "reshaped").source.load().encoder
    trained = Detector.from_pretrained(shallow / "fold-0").source.load().encoder
    for number, origin in enumerate([trained, AutoModel.from_pretrained(encoder)]):
        name = f"encoder.layer.{number}.attention.self.query.weight"
        torch.testing.assert_close(
            start.get_parameter(name), origin.get_parameter(name), atol=1e-3, rtol=0
        )
    small, full = (Detector.from_pretrained(run / x / "fold-0") for x in ("adapters", ""))
    assert scores(small(TEXT)) == pytest.approx(scores(full(TEXT)), abs=3e-3)


def test_impossible_depths_are_refused(shallow, passage_run, corpus, tmp_path):
    flags = f"--from_model {shallow}/adapters/fold-0 --feed_forward_size 8 --folds 0 --max_steps 1"
    pruned = run_train(None, corpus, tmp_path / "pruned", flags) / "reshaped"
    for start, layers, message in (
        (shallow / "adapters/fold-0", 3, "has 2 layers, not 3"),
        (passage_run / "adapters/fold-0", 1, "can only add"),
        (shallow / "fold-0", 2, "an adapter that is not pruned"),
        (pruned, 2, "an adapter that is not pruned"),
    ):
        with pytest.raises(DeepMetError, match=message):
            run_train(None, corpus, tmp_path / "run", f"--from_model {start} --num_layers {layers}")


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize("rank", [1, 3, 6, 9])
def test_a_cut_adapter_loses_only_its_smallest_singular_values(seed, rank):
    torch.manual_seed(seed)
    up, down = torch.randn(11, 6), torch.randn(6, 4 + seed)
    cut = Adapter({"x" + UP: up, "x" + DOWN: down}, 2.0, "", None).cut_to(rank).weights
    assert len(cut["x" + DOWN]) <= min(rank, 6)
    lost = (up @ down - cut["x" + UP] @ cut["x" + DOWN]).norm()
    least = torch.linalg.svdvals(up @ down)[rank:].norm()
    torch.testing.assert_close(lost, least, atol=1e-4, rtol=0)


def test_training_goes_on_from_a_cut_adapter(shallow, encoder, corpus, tmp_path):
    flags = f"--from_model {shallow}/adapters/fold-0 --from_rank 1 --lora_rank 2 --folds 0"
    run = run_train(None, corpus, tmp_path / "run", flags)
    weights = Adapter.load(run / "adapters/fold-0").weights
    assert {len(matrix) for key, matrix in weights.items() if key.endswith(DOWN)} == {3}
    small, full = (Detector.from_pretrained(run / x / "fold-0") for x in ("adapters", ""))
    assert scores(small(TEXT)) == pytest.approx(scores(full(TEXT)), abs=3e-3)

    for start, rank in (("fold-0", 1), ("adapters/fold-0", 0)):
        with pytest.raises(DeepMetError, match="at least 1, and --from_model an adapter"):
            run_train(None, corpus, tmp_path, f"--from_model {shallow / start} --from_rank {rank}")
    with pytest.raises(DeepMetError, match="give --from_model"):
        run_train(encoder, corpus, tmp_path, "--from_rank 1")
