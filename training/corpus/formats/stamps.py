"""Patterns for dates and times, as logs write them in any locale."""

import re
from collections.abc import Iterable

_MONTH = r"(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z]{0,6}\.?"
_NEXT_NUMBER = r"\u200f?[./-] ?\d{1,4}"
_IN_WORDS = rf"\d{{4}}[년年] ?\d\d?[월月] ?\d\d?[일日]|(?:{_MONTH} +\d\d?|\d\d? {_MONTH})"
DATE = rf"(?:\d{{1,4}}(?:{_NEXT_NUMBER}){{1,2}}|(?:{_IN_WORDS})(?:,? \d{{4}})?)"
FULL_DATE = rf"(?:\d{{1,4}}(?:{_NEXT_NUMBER}){{2}}|(?:{_IN_WORDS})(?:,? \d{{4}})?)"
_TIME = r"\d\d?(?:[:.]| h )\d\d(?:(?:[:.]| min )\d\d)?"
_BETWEEN = r"[^\d\[\]\n]{1,14}"  # a comma, "à", "klo", "午後"
DATE_AND_TIME = rf"(?:{DATE}{_BETWEEN}{_TIME}|{_TIME}{_BETWEEN}{DATE})"

ELAPSED = r"(?:\d+:)?\d\d?:\d\d"
_CLOCK = (
    r"(?:(?:오[전후]|午[前後]|[上下]午) ?)?\d\d?:\d\d(?::\d\d)?(?:[.,]\d+)?"
    r"(?:\s?[AaPp]\.?[Mm]\.?|Z| ?[+-]\d\d:?\d\d| UTC)?"
)
_ON_A_DAY = rf"(?!\d\d?:)(?:[A-Z][a-z]{{2}},? )?{DATE}(?: at |[.,T_ \t]{{1,3}})"
ANY = rf"[\[(]?(?:{_ON_A_DAY})?{_CLOCK}[\])]?"
"""A time of day, with or without its date."""
_VERSE = re.compile(r"\d+:\d\b")


def are_verses(lines: Iterable[str]) -> bool:
    """A chapter's later verses look like times, but its first ones give it away."""
    return any(map(_VERSE.match, lines))
