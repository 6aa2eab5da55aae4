"""Parse a script's arguments from flags and a recipe file."""

import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NoReturn

import yaml
from transformers import HfArgumentParser

from deepmet.errors import DeepMetError
from deepmet.inputs.text import read_text


class ScriptParser(HfArgumentParser):
    """An `HfArgumentParser` that takes `--recipe FILE`, and reports a bad option in one line."""

    def __init__(self, groups: Any = (), **settings: Any) -> None:
        super().__init__(groups, **settings)

    def error(self, message: str) -> NoReturn:
        raise DeepMetError(message)

    def parse(self, argv: Sequence[str] | None = None) -> tuple[Any, ...]:
        """Fill the dataclasses. A flag overrides the recipe."""
        flags = list(sys.argv[1:] if argv is None else argv)
        finder = ScriptParser(add_help=False, allow_abbrev=False)
        for parser in (finder, self):
            parser.add_argument("--recipe", type=Path, help="A YAML or JSON file of these options.")
        if recipe := finder.parse_known_args(flags)[0].recipe:
            flags = self._recipe_flags(recipe) + flags
        # The last item is the namespace that holds --recipe.
        return self.parse_args_into_dataclasses(flags, look_for_args_file=False)[:-1]

    def _recipe_flags(self, path: Path) -> list[str]:
        try:
            recipe = yaml.safe_load(read_text(path).replace("\xa0", " "))
        except yaml.YAMLError as error:
            raise DeepMetError(f"{path} is not YAML: {' '.join(str(error).split())}") from error
        if not isinstance(recipe, dict):
            raise DeepMetError(f"{path} must hold lines of the form `option: value`")
        flags = []
        for key, value in recipe.items():
            flag = f"--{str(key).lower()}"
            if flag not in self._option_string_actions:
                raise DeepMetError(f"{path}: there is no option named {key}")
            values = value if isinstance(value, list) else [value]
            if any(isinstance(item, list | dict) for item in values):
                raise DeepMetError(f"{path}: {key} takes a value or a flat list of values")
            if value is not None:
                flags += [flag, *map(str, values)]
        return flags
