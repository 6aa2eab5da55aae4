"""Labels as people type them."""

from deepmet.errors import DeepMetError

UNLABELLED, LITERAL, METAPHOR = -1, 0, 1
NAMES = {
    **dict.fromkeys("1 1.0 1,0 yes y true m met metaphor metaphorical mrw".split(), METAPHOR),
    **dict.fromkeys("0 0.0 0,0 no n false l lit literal o".split(), LITERAL),
    **dict.fromkeys(["", "_", "?", "-"], UNLABELLED),
}


def parse_label(value: str, place: str) -> int:
    """1, 0, or -1 for a blank, which is never literal."""
    try:
        return NAMES[value.strip().casefold()]
    except KeyError:
        raise DeepMetError(f"{place}: the label {value!r} is not 1, 0 or blank") from None
