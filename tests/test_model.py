"""The two readings, on each family of encoder."""

import pytest
import torch
from helpers import TEXT, build_encoder
from hypothesis import given
from hypothesis import strategies as st
from transformers import AutoModel

from configuration_deepmet import DeepMetConfig
from deepmet.models.encoders import Encoder
from deepmet.training.examples import pack
from modeling_deepmet import DeepMetModel
from processing_deepmet import DeepMetProcessor, Sentence, split_sentences


def make(folder, layers=None, **settings):
    encoder = Encoder.fetch(str(folder))
    config = DeepMetConfig(encoder.config(layers), fgpos_labels=["NN", "VB"], **settings)
    torch.manual_seed(0)
    processor = DeepMetProcessor.for_reading(config, encoder.tokenizer())
    return encoder.with_heads(config).eval(), processor


def sentences(text):
    found = list(split_sentences(text))
    for sentence in found:
        sentence.tags = [("VERB", "VBD")] * len(sentence.spans)
    return found


def logits(model, processor, rows):
    batch = processor.collate(rows)
    numbers = batch.pop("query_numbers")
    with torch.no_grad():
        return model(**batch).logits[numbers >= 0][numbers[numbers >= 0].argsort()]


def read(model, processor, text):
    return logits(model, processor, processor.rows([sentences(text)]))


@pytest.fixture(scope="module", params=["roberta", "xlm-roberta", "bert"])
def any_encoder(request, tmp_path_factory):
    return build_encoder(request.param, tmp_path_factory.mktemp("family"))


@pytest.mark.parametrize("attention", ["eager", "sdpa"])
def test_the_global_view_is_the_stock_encoder(any_encoder, attention):
    model, _ = make(any_encoder, use_local_view=False)
    model.encoder.set_attn_implementation(attention)
    tokenizer = Encoder.fetch(str(any_encoder)).tokenizer()
    batch = tokenizer(["The road was steep.", "Go."], padding=True, return_tensors="pt")
    expected = model.classifier(AutoModel.from_pretrained(any_encoder)(**batch).last_hidden_state)
    real = batch["attention_mask"].bool()
    torch.testing.assert_close(model(**batch).logits[real], expected[real], atol=1e-4, rtol=0)


@pytest.mark.parametrize("reading", ["passage", "query"])
def test_a_cut_model_is_saved_and_loaded_whole(any_encoder, reading, tmp_path):
    model, processor = make(any_encoder, layers=1, reading=reading)
    model.save_pretrained(tmp_path)
    loaded = DeepMetModel.from_pretrained(tmp_path)
    assert len(loaded.encoder.encoder.layer) == 1
    assert loaded.config.id2label == {0: "literal", 1: "metaphor"}
    torch.testing.assert_close(read(loaded, processor, TEXT), read(model, processor, TEXT))


def test_a_words_tokens_spell_it(any_encoder):
    _, processor = make(any_encoder)
    batch = processor.collate(processor.rows([sentences("“a\xa0 road,”\nthe ﬁrms said")]))
    tokenizer = Encoder.fetch(str(any_encoder)).tokenizer()
    spans = batch["query_spans"][batch["query_numbers"] >= 0]
    words = [tokenizer.decode(batch["input_ids"][0, a:b]) for a, b in spans]
    assert [word.strip() for word in words] == ["a", "road", "the", "firms", "said"]


def test_special_tokens_in_a_text_are_text(encoder):
    _, processor = make(encoder)
    batch = processor.collate(processor.rows([sentences("a <mask> b </s> c <pad>")]))
    assert batch["input_ids"][batch["window_ids"] > 0][1:-1].min() > 4


def test_packed_windows_do_not_see_one_another(encoder):
    model, processor = make(encoder)
    rows = processor.rows([[sentence] for sentence in sentences(TEXT)])
    packed = pack([window for (window,) in rows], 128)
    assert len(packed) < len(rows)
    expected = logits(model, processor, rows)
    torch.testing.assert_close(logits(model, processor, packed), expected, atol=1e-4, rtol=0)


@pytest.mark.parametrize("reading", ["passage", "query"])
def test_the_local_view_sees_only_its_clause(encoder, reading):
    local = make(encoder, reading=reading, use_global_view=False, local_layers=2)
    both = make(encoder, reading=reading)
    first, second = "Prices climbed, the dog said.", "Prices climbed, a storm broke."
    torch.testing.assert_close(read(*local, first)[:2], read(*local, second)[:2])
    assert not torch.allclose(read(*both, first)[:2], read(*both, second)[:2], atol=1e-3)


@pytest.mark.parametrize("local_layers", [1, 2])
def test_two_views_together_are_the_two_apart(any_encoder, local_layers):
    features = []
    for switch in ({}, {"use_local_view": False}, {"use_global_view": False}):
        model, processor = make(any_encoder, local_layers=local_layers, **switch)
        model.classifier.register_forward_pre_hook(lambda _, inputs: features.append(inputs[0]))
        rows = processor.rows([sentences("Time flew, and it fell."), sentences("Go, now.")])
        logits(model, processor, rows)
    both, whole, clause = features
    torch.testing.assert_close(both, torch.cat([whole, clause], -1), atol=1e-5, rtol=0)
    assert not torch.allclose(whole, clause, atol=1e-5)


def test_neighbours_can_be_switched_off(encoder):
    alone, together = make(encoder, use_neighbours=False), make(encoder)
    torch.testing.assert_close(read(*alone, "Time flew. We left.")[:2], read(*alone, "Time flew."))
    assert not torch.allclose(
        read(*together, "Time flew. We left.")[:2], read(*alone, "Time flew.")
    )


@pytest.mark.parametrize(
    ("switches", "tags"),
    [
        ({}, " VERB</s> VBD</s>"),
        ({"use_pos": False}, " VBD</s>"),
        ({"use_fgpos": False}, " VERB</s>"),
    ],
)
def test_the_query_reading_has_the_papers_inputs(encoder, switches, tags):
    _, processor = make(encoder, reading="query", **switches)
    sentence = Sentence("Well, time flew, she said.", [(11, 15)], tags=[("VERB", "VBD")])
    batch = processor.collate(processor.rows([[sentence]]))
    decode = Encoder.fetch(str(encoder)).tokenizer().decode
    whole, local = (
        decode(batch[f"{view}input_ids"][batch[f"{view}attention_mask"] > 0])
        for view in ("", "local_")
    )
    assert whole == f"<s> Well, time flew, she said.</s> flew</s>{tags}"
    assert local == f"<s> time flew,</s> flew</s>{tags}"


def test_the_loss_skips_unlabelled_words_and_weighs_the_rest(encoder):
    model, _ = make(encoder)
    labels, weights = torch.tensor([[1, -1, 0.0]]), torch.tensor([[3, 1, 1.0]])
    output = model(torch.tensor([[9, 10, 11]]), labels=labels, weights=weights)
    log = output.logits.log_softmax(-1)[0]
    torch.testing.assert_close(output.loss, -(3 * log[0, 1] + log[2, 0]) / 4)


@pytest.fixture(scope="module", params=["passage", "query"])
def short_processor(request, encoder):
    return make(encoder, reading=request.param, max_tokens=32)[1]


@given(
    st.lists(
        st.sampled_from(["the", "road,", "flew.", "x" * 90, "😀" * 20, "a/b", "\n\n"]), max_size=80
    )
)
def test_every_word_is_asked_once_whatever_the_windows(short_processor, words):
    passage = sentences(" ".join(words))
    rows = short_processor.rows([passage])
    assert all(short_processor.length(row) <= 32 for row in rows)
    numbers = short_processor.collate(rows)["query_numbers"].flatten().tolist() if rows else []
    assert sorted(n for n in numbers if n >= 0) == list(range(sum(len(s.spans) for s in passage)))


@pytest.mark.parametrize(
    "settings",
    [
        {"reading": "other"},
        {"alpha": 1.5},
        {"local_layers": 13},
        {"max_tokens": 9999},
        {"format_version": 2},
        {"use_global_view": False, "use_local_view": False},
    ],
)
def test_impossible_settings_are_refused(settings):
    with pytest.raises(ValueError, match=next(iter(settings)).split("_")[0]):
        DeepMetConfig(**settings)
