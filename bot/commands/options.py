"""A command's options, and reading them from a typed line."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import zip_longest

from engine.errors import PrattleError, did_you_mean

_ALIASES = {
    **dict.fromkeys(("t", "temp"), "temperature"),
    **dict.fromkeys(("v", "as"), "voice"),
    **dict.fromkeys(("min", "minlength"), "min_length"),
    "m": "model",
    "p": "polish",
    "len": "length",
}
# Phones turn `--` into a dash. An option takes the space before it along when it is cut out.
_OPTION = re.compile(r"(?:\A|\s+)(--|[—–-]|(?=[A-Za-z_-]+=))([A-Za-z][A-Za-z_-]*)(?=[\s=]|\Z)")
_VALUE = re.compile(r'(?:\s*=\s*|\s+)(?:["“]([^"”]*)["”]|(?!--[a-z])(\S+))')


@dataclass(frozen=True)
class Option:
    name: str
    summary: str
    kind: type = str
    bounds: tuple[int, int] | None = None  # on a number, or on the length of a text
    choices: tuple[str, ...] = ()
    positional: bool = False  # typed without its name; the last such option takes all the rest
    is_phrase: bool = False  # its value runs on to the next option

    @property
    def flag(self) -> str:
        return "--" + self.name.replace("_", "-")

    def whole_number(self, values: Mapping[str, str]) -> int | None:
        assert self.bounds
        low, high = self.bounds
        if (typed := values.get(self.name)) is None:
            return None
        if not (typed.isdecimal() and len(typed) < 10 and low <= int(typed) <= high):
            raise PrattleError(f"{self.flag} must be a whole number from {low} to {high}.")
        return int(typed)


def parse(line: str, options: Sequence[Option]) -> dict[str, str]:
    """Options may stand anywhere; what is left, as typed, goes to the positional ones."""
    named = {option.name: option for option in options if not option.positional}
    marks = list(_marks(line, named))
    values, rest, at = {}, "", 0
    for (mark, option), following in zip_longest(marks, marks[1:]):
        if mark.start() < at:  # inside a quoted value
            continue
        if not (value := _VALUE.match(line, mark.end())):
            raise PrattleError(f"Give {option.flag} a value.")
        end, values[option.name] = value.end(), value[2] or value[1]
        if option.is_phrase and value[2]:
            end = max(end, following[0].start() if following else len(line))
            values[option.name] = line[value.start(2) : end].strip()
        rest, at = rest + line[at : mark.start()], end
    positional = [option.name for option in options if option.positional]
    words = (rest + line[at:]).strip().split(maxsplit=len(positional) - 1)
    return values | dict(zip(positional, words, strict=False))


def meant(typed: str) -> str:
    """The name of the option or setting that a shorter spelling stands for."""
    name = typed.lower().replace("-", "_")
    return _ALIASES.get(name, name)


def _marks(line: str, named: Mapping[str, Option]) -> Iterator[tuple[re.Match[str], Option]]:
    """Only `--` is sure to begin an option. Other dashes, and `=`, occur in prose too."""
    for mark in _OPTION.finditer(line):
        is_prose = mark[1] != "--" and mark[2].lower() == "as"  # "—as I said"
        if (name := meant(mark[2])) in named and not is_prose:
            yield mark, named[name]
        elif mark[1] == "--":
            flags = [option.flag for option in named.values()]
            hint = did_you_mean(f"--{mark[2]}", flags) or f" It takes {', '.join(flags) or 'none'}."
            raise PrattleError(f"This command has no such option.{hint}")
