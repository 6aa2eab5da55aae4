import json
import os
import re
import socket
import subprocess
import sys
from pathlib import Path

import torch
from tokenizers import Tokenizer, models, pre_tokenizers, trainers
from transformers import AutoConfig, AutoModel, BertTokenizer, RobertaTokenizer, XLMRobertaTokenizer

import train
from deepmet.analysis import Analysis, Provenance, Word
from deepmet.cli import main
from processing_deepmet import split_sentences, word_spans

ROOT = Path(__file__).parent.parent
SAMPLE = ROOT / "examples" / "corpus"
RUSSIAN = ROOT / "examples" / "russian"
TEXT = (ROOT / "examples" / "text.txt").read_text(encoding="utf-8")
SPECIAL = ["<s>", "<pad>", "</s>", "<unk>", "<mask>"]


def build_encoder(kind, folder):
    """A random two-layer encoder, with a tokenizer of the kind's own family."""
    texts = [file.read_text().replace("M_", "") for file in sorted(SAMPLE.rglob("*.txt"))]
    letters = sorted(set("".join(texts)) - set(" \n"))
    if kind == "roberta":
        bpe = Tokenizer(models.BPE())
        bpe.pre_tokenizer = pre_tokenizers.ByteLevel(add_prefix_space=False)
        alphabet = pre_tokenizers.ByteLevel.alphabet()
        options = {"special_tokens": SPECIAL, "initial_alphabet": alphabet, "show_progress": False}
        bpe.train_from_iterator(texts, trainers.BpeTrainer(vocab_size=600, **options))
        model = json.loads(bpe.to_str())["model"]
        tokenizer = RobertaTokenizer(vocab=model["vocab"], merges=list(map(tuple, model["merges"])))
    elif kind == "xlm-roberta":
        russian = map(chr, [*range(ord("А"), ord("я") + 1), ord("ё")])
        pieces = [*SPECIAL, "▁", "▁the", "ed", *letters, *russian]
        tokenizer = XLMRobertaTokenizer(vocab=[(piece, -1.0) for piece in pieces])
    else:
        pieces = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", "the", *letters]
        pieces += [f"##{letter}" for letter in letters]
        tokenizer = BertTokenizer(vocab={piece: number for number, piece in enumerate(pieces)})
    config = AutoConfig.for_model(
        kind,
        vocab_size=len(tokenizer),
        hidden_size=16,
        num_hidden_layers=2,
        num_attention_heads=2,
        intermediate_size=32,
        max_position_embeddings=130,
        initializer_range=0.3,
        pad_token_id=tokenizer.pad_token_id,
    )
    torch.manual_seed(0)
    AutoModel.from_config(config).save_pretrained(folder)
    tokenizer.save_pretrained(folder)
    return folder


def train_flags(encoder, corpus, folder, flags=""):
    usual = """--num_folds 3 --num_train_epochs 2 --learning_rate 1e-2 --bf16 false --use_cpu
        --per_device_train_batch_size 2 --disable_tqdm true"""
    start = ["--encoder", str(encoder)] if encoder else []
    paths = ["--corpus", str(corpus), "--output_dir", str(folder)]
    return [*start, *paths, *usual.split(), *flags.split()]


def run_train(encoder, corpus, folder, flags=""):
    train.main(train_flags(encoder, corpus, folder, flags))
    return folder


def run_python(*arguments, env=None, cwd=ROOT, check=True):
    environment = {**os.environ, "OMP_NUM_THREADS": "1", "DEEPMET_TRACEBACK": "", **(env or {})}
    command = [sys.executable, *map(str, arguments)]
    done = subprocess.run(command, capture_output=True, text=True, env=environment, cwd=cwd)
    assert not check or done.returncode == 0, done.stderr[-3000:]
    return done


def cli(capsys, *arguments):
    """Run `deepmet`, and return its exit status, standard output and standard error."""
    capsys.readouterr()
    try:
        main(list(map(str, arguments)))
    except SystemExit as stop:
        return stop.code, *capsys.readouterr()
    return 0, *capsys.readouterr()


def scores(analysis):
    return [word.score for word in analysis.words]


def weights(folder):
    return (folder / "model.safetensors").read_bytes()


def marked(text, name, **columns):
    """An analysis in which *starred words are metaphorical verbs, and the rest literal nouns."""
    plain = text.replace("*", "")
    stars = {star.start() - n for n, star in enumerate(re.finditer(r"\*", text))}
    words = []
    for number, sentence in enumerate(split_sentences(plain)):
        for start, end in word_spans([sentence]):
            verdict = ("VERB", 0.95, True) if start in stars else ("NOUN", 0.1, False)
            words.append(Word(plain[start:end], start, end, number, *verdict))
    model = Provenance("test", "0", "en", 0.5, "none", "0.0")
    return Analysis(plain, name, columns, words=words, model=model)


def launch_two():
    """Python's arguments for two CPU processes that meet on loopback."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    return f"""-m accelerate.commands.launch --multi_gpu --num_processes 2
        --main_process_ip 127.0.0.1 --main_process_port {port}""".split()
