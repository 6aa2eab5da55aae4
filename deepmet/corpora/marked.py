"""A user's own running text, with `M_` typed before each metaphor-related word."""

import re
from pathlib import Path

from deepmet.corpora.annotations import AnnotatedSentence, AnnotatedWord
from deepmet.errors import DeepMetError, notify
from deepmet.files import list_files, read_text
from processing_deepmet import split_sentences

MARK = re.compile(r"(?<![^\W_])[Mm]_")


def read_marked(path: Path, language: str = "en") -> list[AnnotatedSentence]:
    """Read a file, or each .txt file of a folder, as one document."""
    return [
        sentence
        for file in list_files(path, [".txt"])
        for sentence in _read_file(file, document_name(file, path), language)
    ]


def document_name(file: Path, root: Path) -> str:
    """A file's path below the folder that was given, without its extension."""
    return file.stem if file == root else file.relative_to(root).with_suffix("").as_posix()


def _read_file(file: Path, document: str, language: str) -> list[AnnotatedSentence]:
    marked = read_text(file)
    text = MARK.sub("", marked)
    marks = {mark.start() - 2 * before for before, mark in enumerate(MARK.finditer(marked))}
    unused = set(marks)
    sentences = []
    for number, sentence in enumerate(split_sentences(text, language), 1):
        words = []
        for position, (start, end) in enumerate(sentence.spans, 1):
            # A mark may stand before a word's opening quote, or after its hyphen.
            first = len(sentence.text[:start].rstrip("\"'“‘«([$£€"))
            own = unused.intersection(range(sentence.start + first, sentence.start + end))
            unused -= own
            words.append(AnnotatedWord(start, end, position, int(bool(own))))
        sentences.append(AnnotatedSentence(document, str(number), sentence.text, words))
    if unused:
        line = text.count("\n", 0, min(unused)) + 1
        raise DeepMetError(f"{file}, line {line}: an M_ mark is not followed by a word")
    if not marks:
        notify(f"{file} has no M_ mark, so it counts as unlabelled.")
        for unmarked in sentences:
            unmarked.unlabel()
    return sentences
