"""Build a triple corpus for training and evaluation.

python preprocess.py --format vua --input path/to/vua --output_dir corpora/vua
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from deepmet.errors import DeepMetError, one_line_errors

# These imports take seconds, and Ctrl-C among them should end the script as quietly as later.
with one_line_errors("preprocess.py"):
    from datasets import DatasetDict, disable_progress_bars

    from deepmet.corpora.annotations import Splits
    from deepmet.corpora.passages import TRACKS
    from deepmet.corpora.sources import SOURCES
    from deepmet.corpora.store import Corpus, CorpusInfo
    from deepmet.corpora.triples import build_triples
    from deepmet.files import check_free
    from deepmet.inputs.labels import UNLABELLED
    from deepmet.options import ScriptParser


@dataclass
class PreprocessArguments:
    """What to read, and where to put the corpus."""

    format: str = field(metadata={"help": "The input's format.", "choices": list(SOURCES)})
    input: Path = field(metadata={"help": "A file or folder. It becomes the train split."})
    output_dir: Path = field(metadata={"help": "A new folder for the corpus."})
    test_input: Path | None = field(
        default=None, metadata={"help": "A second file or folder, for the test split."}
    )
    content_words_only: bool = field(
        default=False, metadata={"help": "Keep only verbs, nouns, adjectives and adverbs."}
    )
    lone_sentences: bool = field(
        default=False, metadata={"help": "The sentences are unrelated, not running text."}
    )
    block_size: int = field(
        default=25, metadata={"help": "Neighbouring sentences that always share a fold."}
    )
    lang: str | None = field(
        default=None,
        metadata={
            "help": "The text's language. By default, the format's.",
            "choices": ["en", "ru"],
        },
    )
    spacy_model: str = field(
        default="en_core_web_sm", metadata={"help": "The spaCy model for English POS and FGPOS."}
    )
    name: str = field(default="", metadata={"help": "The corpus's name, for model cards."})
    credit: str = field(default="", metadata={"help": "Who labelled it, for model cards."})
    terms: str = field(default="", metadata={"help": "Its terms of use, for model cards."})


def read_splits(args: PreprocessArguments) -> Splits:
    """Read the input, and the test input if there is one."""
    read = SOURCES[args.format].read
    found = read(args.input)
    splits = found if isinstance(found, dict) else {"train": found}
    if args.test_input is not None:
        test = None if isinstance(found, dict) else read(args.test_input)
        if not isinstance(test, list):
            raise DeepMetError(f"{args.format} has its own test split: leave out --test_input")
        splits["test"] = test
    for sentences in splits.values():
        for sentence in sentences:
            sentence.lone |= args.lone_sentences
    return splits


def summarise(corpus: Corpus, split: str) -> str:
    """A split's counts, in one line."""
    triples = corpus.triples(split)
    unlabelled = triples["label"] == UNLABELLED
    parts = [f"{len(triples):,} triples ({unlabelled.sum():,} unlabelled)"]
    for name, tracks in TRACKS.items():
        on_track = triples["track"].isin(tracks)
        parts.append(
            f"{on_track.sum():,} {name} targets ({unlabelled[on_track].sum():,} unlabelled)"
        )
    return f"{split}: " + ", ".join(parts)


def main(argv: Sequence[str] | None = None) -> None:
    """Run the script."""
    (args,) = ScriptParser(PreprocessArguments, description=__doc__).parse(argv)
    if args.block_size < 1:
        raise DeepMetError("--block_size must be at least 1")
    check_free(args.output_dir)
    disable_progress_bars()
    source = SOURCES[args.format]
    language = args.lang or source.language
    info = CorpusInfo(
        name=args.name or source.name or args.input.resolve().stem,
        credit=args.credit or source.credit,
        terms=args.terms or source.terms,
        language=language,
        spacy_model=args.spacy_model if language == "en" else "",
    )
    splits = {
        split: build_triples(sentences, info, args.block_size, args.content_words_only)
        for split, sentences in read_splits(args).items()
    }
    corpus = Corpus(DatasetDict(splits), info)
    corpus.save(args.output_dir)
    for split in splits:
        print(summarise(corpus, split))


if __name__ == "__main__":
    with one_line_errors("preprocess.py"):
        main()
