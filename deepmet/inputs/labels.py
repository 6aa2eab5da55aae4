"""Labels as people type them."""

from deepmet.errors import DeepMetError
from deepmet.inputs.tables import without_zero_decimals

UNLABELLED, LITERAL, METAPHOR = -1, 0, 1
NAMES = {
    **dict.fromkeys("1 yes y true да истина m met metaphor metaphorical mrw".split(), METAPHOR),
    **dict.fromkeys("0 no n false нет ложь l lit literal o".split(), LITERAL),
    **dict.fromkeys(["", "_", "?", "-"], UNLABELLED),
}


def parse_label(value: str, place: str) -> int:
    """1, 0, or -1 for a blank, which is never literal."""
    try:
        return NAMES[without_zero_decimals(value.strip()).casefold()]
    except KeyError:
        raise DeepMetError(f"{place}: the label {value!r} is not 1, 0 or blank") from None
