"""Put tokenised text back together, so that the encoder trains on text as people type it."""

import re
from collections.abc import Sequence

TREEBANK = {"-LRB-": "(", "-RRB-": ")", "-LSB-": "[", "-RSB-": "]", "``": "“", "''": '"'}
OPENING = {"(", "[", "{", "‘", "“", "„", "«", "$", "£", "€"}
CLOSING = re.compile(r"[.,;:!?)\]}’”»%]+|['’](s|m|d|re|ve|ll)|n['’]t", re.IGNORECASE)
SPLIT_WORDS = {("gon", "na"), ("wan", "na"), ("got", "ta")}


def detokenize(tokens: Sequence[str]) -> tuple[str, list[tuple[int, int]]]:
    """Return the sentence, and where each token stands in it."""
    text, previous = "", ""
    spans: list[tuple[int, int]] = []
    open_quotes: set[str] = set()
    joins_next = True
    for index, raw in enumerate(tokens):
        token = TREEBANK.get(raw, raw)
        opens = token in OPENING
        closes = bool(CLOSING.fullmatch(token)) or (previous.lower(), token.lower()) in SPLIT_WORDS
        if token in ("'", '"'):
            possessive = token == "'" and previous.lower().endswith("s")
            closes = token in open_quotes or possessive or index == len(tokens) - 1
            opens = not closes
            (open_quotes.add if opens else open_quotes.discard)(token)
        elif token == "“":
            open_quotes.add('"')
        if not (joins_next or closes):
            text += " "
        spans.append((len(text), len(text) + len(token)))
        text += token
        joins_next, previous = opens, token
    return text, spans
