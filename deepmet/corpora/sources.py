"""The corpus formats that can be read, with the credit and terms of the public corpora."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from deepmet.corpora.annotations import AnnotatedSentence, Splits
from deepmet.corpora.conll import read_labelled_conll
from deepmet.corpora.marked import read_marked
from deepmet.corpora.review_sheet import read_review_sheet
from deepmet.corpora.russian_verbs import read_russian_verbs
from deepmet.corpora.shared_task import read_toefl, read_vua
from deepmet.corpora.verb_sets import read_verb_set
from deepmet.corpora.vuamc import read_vuamc
from deepmet.corpora.word_table import read_word_table

VUA_CREDIT = "VU Amsterdam Metaphor Corpus, by Steen, Dorst, Herrmann, Kaal, Krennmayr and Pasma"
SPLIT_CREDIT = "; split by Leong, Beigman Klebanov and Shutova"


@dataclass(frozen=True)
class Source:
    """A reader, and what a model card says of the data that it reads."""

    read: Callable[[Path], Splits | list[AnnotatedSentence]]
    name: str = ""
    credit: str = "not stated"
    terms: str = "not stated"
    language: str = "en"


SOURCES = {
    "vua": Source(read_vua, "VUA", VUA_CREDIT + SPLIT_CREDIT, "non-commercial"),
    "vuamc": Source(read_vuamc, "VUAMC.xml", VUA_CREDIT + SPLIT_CREDIT, "non-commercial"),
    "toefl": Source(read_toefl, "TOEFL", "Beigman Klebanov, Leong and Flor", "licensed from ETS"),
    "mohx": Source(read_verb_set, "MOH-X", "Mohammad, Shutova and Turney; cleaned by Gao et al."),
    "trofi": Source(
        read_verb_set, "TroFi", "Birke and Sarkar; formatted by Gao et al.", "GPL; WSJ text"
    ),
    "russian": Source(
        read_russian_verbs, "Russian verbs", "Badryzlova and Panicheva", language="ru"
    ),
    "marked": Source(read_marked),
    "conll": Source(read_labelled_conll),
    "review": Source(read_review_sheet),
    "table": Source(read_word_table),
}
