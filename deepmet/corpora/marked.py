"""A user's own running text, with `M_` typed before each metaphor-related word."""

from pathlib import Path

from deepmet.corpora.annotations import AnnotatedSentence, AnnotatedWord, language_of
from deepmet.errors import DeepMetError, notify
from deepmet.files import list_files
from deepmet.formats.marked import HEADING, MARK
from deepmet.inputs.text import read_text
from processing_deepmet import split_sentences


def read_marked(path: Path) -> list[AnnotatedSentence]:
    """Read a file, or each .txt file of a folder. A heading that `deepmet` wrote starts a text."""
    sentences = []
    for file in list_files(path, [".txt"]):
        parts = HEADING.split(read_text(file))
        found: list[AnnotatedSentence] = []
        line = 1
        for number, part in enumerate(parts):
            found += _read_text(part, document_name(file, path, number), file, line)
            line += part.count("\n")
        if len(parts) == 1 and not MARK.search(parts[0]):
            notify(f"{file} has no M_ mark, so it counts as unlabelled.")
            for sentence in found:
                sentence.unlabel()
        sentences += found
    return sentences


def document_name(file: Path, root: Path, part: int) -> str:
    """A file's path below the folder that was given, and which of the file's texts this is."""
    name = file.stem if file == root else file.relative_to(root).with_suffix("").as_posix()
    return f"{name}#{part}" if part else name


def _read_text(marked: str, document: str, file: Path, first_line: int) -> list[AnnotatedSentence]:
    text = MARK.sub("", marked)
    marks = {mark.start() - 2 * before for before, mark in enumerate(MARK.finditer(marked))}
    unused = set(marks)
    sentences = []
    for number, sentence in enumerate(split_sentences(text, language_of(text)), 1):
        words = []
        for position, (start, end) in enumerate(sentence.spans, 1):
            # A mark may stand before a word's opening quote, or after its hyphen.
            first = len(sentence.text[:start].rstrip("\"'“‘«([$£€"))
            own = unused.intersection(range(sentence.start + first, sentence.start + end))
            unused -= own
            words.append(AnnotatedWord(start, end, position, int(bool(own))))
        sentences.append(AnnotatedSentence(document, str(number), sentence.text, words))
    if unused:
        line = text.count("\n", 0, min(unused)) + first_line
        raise DeepMetError(f"{file}, line {line}: an M_ mark is not followed by a word")
    return sentences
