"""Write prose from the NLTK data collection as JSON Lines, for a student to learn from.

python examples/nltk_texts.py nltk_data/corpora nltk.jsonl corpora/vua corpora/mohx corpora/trofi

The triple corpora are those that the student will be tested on. FrameNet's examples that overlap
them are left out.
"""

import json
import re
import sys
from collections.abc import Iterator
from pathlib import Path

from defusedxml.ElementTree import parse

from deepmet.corpora.store import Corpus
from deepmet.errors import DeepMetError, one_line_errors
from deepmet.files import check_free, write_text
from deepmet.inputs.detokenize import detokenize
from deepmet.inputs.text import read_text

# Some files of each kind of prose. Those from the Wall Street Journal and WordNet are left out,
# as TroFi and MOH-X are taken from them.
PARAGRAPH_A_LINE = ["abc/*.txt", "state_union/*.txt"]
TOKENISED = ["europarl_raw/english/*.en", "movie_reviews/*/*.txt", "subjectivity/*.5000"]
WRAPPED = [f"gutenberg/{name}-*.txt" for name in ("austen", "carroll", "chesterton", "edgeworth")]
FRAMENET = "framenet_v17/lu/*.xml"
# Two sentences that share so many words in a row may be one, cut or spelled in two ways.
SHARED_WORDS = 6


def files(folder: Path, patterns: list[str]) -> Iterator[tuple[str, Path]]:
    """Each file, with its name."""
    for pattern in patterns:
        if not (found := sorted(folder.glob(pattern))):
            raise DeepMetError(f"{folder} holds no {pattern}: unzip that corpus there")
        yield from ((file.relative_to(folder).as_posix(), file) for file in found)


def typed(line: str) -> str:
    """A line of tokens as people type it."""
    return detokenize(line.replace(" ' s ", " 's ").replace("` ", "“ ").split())[0]


def phrases(sentence: str) -> set[tuple[str, ...]]:
    """Each run of `SHARED_WORDS` words, or all the words of a shorter sentence."""
    words = re.findall(r"[^\W_]+", sentence.casefold())
    starts = range(max(1, len(words) - SHARED_WORDS + 1))
    return {tuple(words[at : at + SHARED_WORDS]) for at in starts}


def framenet(folder: Path, tested: set[tuple[str, ...]]) -> str:
    """FrameNet's examples that have a place in a corpus, mostly the BNC, which VUA is from too."""
    places = {
        str(sentence.findtext("{*}text")).strip(): place
        for _, file in files(folder, [FRAMENET])
        for sentence in parse(file).iterfind(".//{*}sentence")
        if (place := int(sentence.get("aPos") or 0))
    }
    # In that order, a sentence's neighbours are mostly from its own text.
    sentences = map(typed, sorted(places, key=places.__getitem__))
    return "\n\n".join(text for text in sentences if tested.isdisjoint(phrases(text)))


def prose(folder: Path, tested: set[tuple[str, ...]]) -> Iterator[tuple[str, str]]:
    """The texts as people type them, with a blank line wherever a line ends a sentence."""
    for name, file in files(folder, PARAGRAPH_A_LINE):
        yield name, re.sub(r"\s*\n\s*", "\n\n", read_text(file))
    for name, file in files(folder, TOKENISED):
        yield name, "\n\n".join(map(typed, read_text(file).splitlines()))
    yield from ((name, read_text(file)) for name, file in files(folder, WRAPPED))
    yield "framenet_v17", framenet(folder, tested)


def main(source: Path, output: Path, corpora: list[Path]) -> None:
    """Write the texts."""
    check_free(output)
    splits = [split for folder in corpora for split in Corpus.load(folder).splits.values()]
    tested = {run for split in splits for text in split.unique("sentence") for run in phrases(text)}
    rows = (json.dumps({"id": name, "text": text}) + "\n" for name, text in prose(source, tested))
    write_text(output, "".join(rows))


if __name__ == "__main__":
    with one_line_errors("nltk_texts.py"):
        if len(paths := list(map(Path, sys.argv[1:]))) < 3:
            raise DeepMetError(
                "give NLTK's corpora folder, the output, and a triple corpus or more"
            )
        main(paths[0], paths[1], paths[2:])
