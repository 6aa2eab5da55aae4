"""A corpus study: small functions on lists of `Analysis`."""

from deepmet.formats import write
from deepmet.formats.json_lines import read
from deepmet.inputs.documents import from_sentences, read_documents
from deepmet.study.counts import count, frequent_lemmas, key_lemmas
from deepmet.study.lines import concordance
from deepmet.study.raters import agreement
from deepmet.study.reviews import correct, read_reviews
from deepmet.study.sheets import write_sheet

__all__ = [
    "agreement",
    "concordance",
    "correct",
    "count",
    "frequent_lemmas",
    "from_sentences",
    "key_lemmas",
    "read",
    "read_documents",
    "read_reviews",
    "write",
    "write_sheet",
]
