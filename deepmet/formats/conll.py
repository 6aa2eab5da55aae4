"""CoNLL: token, lemma, POS, score and label, separated by tabs."""

import re
from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import BinaryIO

from deepmet.analysis import Analysis, Token, one_line
from deepmet.files import as_text
from deepmet.lemmas import lemma

# A run of one mark, such as "...", is one token.
PUNCTUATION = re.compile(r"([^\s\x00-\x1f\x7f-\x9f])\1*")


def write(analyses: Iterable[Analysis], stream: BinaryIO) -> None:
    """Write every token. Punctuation, and a word without a score, has `_` for its label."""
    with as_text(stream) as out:
        for analysis in analyses:
            words = {word.start: word for word in analysis.words}
            notes = [f"newdoc id = {analysis.id}", f"model = {analysis.model}"]
            notes += [f"{name} = {value}" for name, value in analysis.columns.items()]
            out.writelines(f"# {one_line(note)}\n" for note in notes)
            for sentence in analysis.tokens or _tokens(analysis):
                for text, start, _ in sentence:
                    cells = [text, "_", "PUNCT", "_", "_"]
                    if word := words.get(start):
                        cells[1:3] = (
                            lemma(word.text, word.pos, analysis.model.language),
                            word.pos or "_",
                        )
                        if word.score is not None:
                            cells[3] = str(word.score)
                        if word.score is not None or word.reviewed:
                            cells[4] = str(int(word.metaphor))
                    out.write("\t".join(map(one_line, cells)) + "\n")
                out.write("\n")


def _tokens(analysis: Analysis) -> Iterator[list[Token]]:
    """Each sentence's words, and the punctuation between them."""

    def marks(start: int, end: int) -> list[Token]:
        return [(mark[0], *mark.span()) for mark in PUNCTUATION.finditer(analysis.text, start, end)]

    for number, words in groupby(analysis.words, lambda word: word.sentence):
        at, end = analysis.sentences[number]
        tokens = []
        for word in words:
            tokens += [*marks(at, word.start), (word.text, word.start, word.end)]
            at = word.end
        yield tokens + marks(at, end)
