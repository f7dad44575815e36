"""A command's options, and reading them from a typed line."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from engine.errors import PrattleError

_ALIASES = {"t": "temperature", "temp": "temperature"}
# Phones turn `--` into a dash. An option takes the space before it along when it is cut out.
_OPTION = re.compile(r"(?:\A|\s+)(--|[—–]|-(?=[tT]\b))([A-Za-z][A-Za-z-]*)(?=[\s=]|\Z)")
_VALUE = re.compile(r'(?:=|\s+)(?:["“]([^"”]*)["”]|(?!--[a-z])(\S+))')


@dataclass(frozen=True)
class Option:
    name: str
    summary: str
    kind: type = str
    bounds: tuple[int, int] | None = None  # on a number, or on the length of a text
    choices: tuple[str, ...] = ()
    positional: bool = False  # typed without its name; the last such option takes all the rest

    def whole_number(self, values: Mapping[str, str]) -> int | None:
        assert self.bounds
        low, high = self.bounds
        if (typed := values.get(self.name)) is None:
            return None
        if not (typed.isdecimal() and len(typed) < 10 and low <= int(typed) <= high):
            raise PrattleError(f"{self.name.title()} must be a whole number from {low} to {high}.")
        return int(typed)


def parse(line: str, options: Sequence[Option]) -> dict[str, str]:
    """Options may stand anywhere; what is left, as typed, goes to the positional ones."""
    named = [option.name for option in options if not option.positional]
    values, rest, at = {}, "", 0
    while found := _OPTION.search(line, at):
        name = _ALIASES.get(found[2].lower(), found[2].lower())
        if name in named:
            if not (value := _VALUE.match(line, found.end())):
                raise PrattleError(f"Give --{name} a value.")
            values[name] = value[2] or value[1]
            rest, at = rest + line[at : found.start()], value.end()
        elif found[1] == "--":
            known = f"It takes --{', --'.join(named)}." if named else "It takes none."
            raise PrattleError(f"This command has no such option. {known}")
        else:  # a dash in prose
            rest, at = rest + line[at : found.end()], found.end()
    positional = [option.name for option in options if option.positional]
    words = (rest + line[at:]).strip().split(maxsplit=len(positional) - 1)
    return values | dict(zip(positional, words, strict=False))
