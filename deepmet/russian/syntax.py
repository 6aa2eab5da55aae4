"""A verb's syntactic arguments, from natasha's dependency parser."""

from collections.abc import Sequence
from functools import cache
from typing import Any

lazy from natasha import NewsEmbedding, NewsSyntaxParser

from deepmet.russian.sentences import VerbUse

# Dependents that start another clause or phrase, and so are no arguments.
NOT_ARGUMENTS = {"punct", "conj", "cc", "parataxis", "advcl", "mark", "discourse"}
# What belongs to an argument: its preposition, its attributes and its fellows in a list.
PROJECTIONS = {"case", "amod", "nmod", "nummod", "conj"}
PARTICIPLE_ROLES = {"acl", "amod"}
# Past this many parses, only those of the call at hand are kept.
MOST_PARSES = 1 << 16

_found: dict[VerbUse, list[int]] = {}


@cache
def _parser() -> Any:
    return NewsSyntaxParser(NewsEmbedding())


def arguments(uses: Sequence[VerbUse]) -> list[list[int]]:
    """The positions of each verb and its arguments. Parses are kept for later calls."""
    # Sorted, so that the parser's batches need little padding.
    new = sorted(set(uses).difference(_found), key=lambda use: (len(use.tokens), use))
    if new:
        if len(_found) + len(new) > MOST_PARSES:
            for use in _found.keys() - set(uses):
                del _found[use]
        trees = _parser().map(use.tokens for use in new)
        for use, tree in zip(new, trees, strict=True):
            links = [(int(token.head_id) - 1, token.rel.partition(":")[0]) for token in tree.tokens]
            _found[use] = around(use.position, links)
    return [_found[use] for use in uses]


def around(verb: int, links: Sequence[tuple[int, str]]) -> list[int]:
    """The verb, its dependents and their projections, from each token's head and relation."""
    own = {
        at for at, (head, role) in enumerate(links) if head == verb and role not in NOT_ARGUMENTS
    }
    own |= {at for at, (head, role) in enumerate(links) if head in own and role in PROJECTIONS}
    head, role = links[verb]
    # A participle's argument is the noun that it hangs on.
    return sorted({verb, *own, *[head] * (role in PARTICIPLE_ROLES and head >= 0)})
