"""Tiny encoders, a stand-in spaCy model and small runs, all made on the spot."""

import os
import shutil
from importlib.util import find_spec
from pathlib import Path

import pytest
import spacy
import torch
from helpers import SAMPLE, build_encoder, run_train
from hypothesis import settings

import preprocess
from deepmet import Detector

settings.register_profile("quick", derandomize=True, max_examples=60, deadline=None, database=None)
settings.load_profile("quick")
# Tests compare scores exactly, unless they ask for another back end.
os.environ["DEEPMET_PRECISION"] = "fp32"
# Threads only slow models this small.
torch.set_num_threads(1)


@pytest.fixture(scope="session")
def encoder(tmp_path_factory):
    return build_encoder("roberta", tmp_path_factory.mktemp("encoder"))


@pytest.fixture(scope="session")
def tagger(tmp_path_factory):
    """A spaCy model that calls every word in -ed a verb, "the" an article, and the rest nouns."""
    nlp = spacy.blank("en")
    ruler = nlp.add_pipe("attribute_ruler")
    ruler.add([[{}]], {"POS": "NOUN", "TAG": "NN"})
    ruler.add([[{"LOWER": {"REGEX": "ed$"}}]], {"POS": "VERB", "TAG": "VBD"})
    ruler.add([[{"LOWER": "the"}]], {"POS": "DET", "TAG": "DT"})
    folder = tmp_path_factory.mktemp("tagger")
    nlp.to_disk(folder)
    return str(folder)


@pytest.fixture(scope="session")
def corpus(tmp_path_factory, tagger):
    folder = tmp_path_factory.mktemp("corpus") / "sample"
    flags = "--format marked --block_size 5 --name sample --terms non-commercial"
    paths = ["--input", SAMPLE / "train", "--test_input", SAMPLE / "test", "--output_dir", folder]
    preprocess.main([*flags.split(), "--spacy_model", tagger, *map(str, paths)])
    return folder


@pytest.fixture(scope="session")
def passage_run(tmp_path_factory, encoder, corpus):
    """Two LoRA folds of three, and their merged model."""
    folder = tmp_path_factory.mktemp("passage") / "run"
    return run_train(
        encoder, corpus, folder, "--lora_rank 4 --folds 0 1 --merge_folds --do_predict"
    )


@pytest.fixture(scope="session")
def query_run(tmp_path_factory, encoder, corpus):
    """Two fully fine-tuned folds in the paper's reading."""
    folder = tmp_path_factory.mktemp("query") / "run"
    flags = "--reading query --folds 0 1 --num_train_epochs 1 --per_device_train_batch_size 32"
    return run_train(encoder, corpus, folder, flags)


@pytest.fixture(scope="session")
def detector(passage_run):
    return Detector.from_pretrained(passage_run / "fold-0")


@pytest.fixture(scope="session")
def data():
    """The folder of real corpora, which the project cannot hold."""
    if not os.environ.get("DEEPMET_DATA"):
        pytest.skip("set DEEPMET_DATA to a folder with vua/, mohx/, trofi/ and russian/")
    return Path(os.environ["DEEPMET_DATA"])


@pytest.fixture(scope="session")
def english_tagger():
    if find_spec("en_core_web_sm") is None:
        pytest.skip("the spaCy model en_core_web_sm is not installed")
    return "en_core_web_sm"


@pytest.fixture
def page():
    """A page in a real browser."""
    playwright = pytest.importorskip("playwright.sync_api", reason="playwright is not installed")
    if not (chromium := shutil.which("chromium")):
        pytest.skip("chromium is not on the PATH")
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=chromium).new_page()
