"""Patterns for dates and times, as logs write them in any locale."""

_MONTH = r"(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z]{0,6}\.?"
_NEXT_NUMBER = r"\u200f?[./-] ?\d{1,4}"
DATE = rf"(?:\d{{1,4}}(?:{_NEXT_NUMBER}){{1,2}}|(?:{_MONTH} +\d\d?|\d\d? {_MONTH})(?:,? \d{{4}})?)"
TIME = r"\d\d?(?:[:.]| h )\d\d(?:(?:[:.]| min )\d\d)?"
_BETWEEN = r"[^\d\[\]\n]{1,14}"  # a comma, "à", "klo", "午後"
DATE_AND_TIME = rf"(?:{DATE}{_BETWEEN}{TIME}|{TIME}{_BETWEEN}{DATE})"

_CLOCK = r"\d\d?:\d\d(?::\d\d)?(?:[.,]\d+)?(?:\s?[AaPp]\.?[Mm]\.?|Z| ?[+-]\d\d:?\d\d| UTC)?"
ANY = rf"[\[(]?(?:(?:[A-Z][a-z]{{2}},? )?{DATE}[,T_ \t]{{1,3}})?{_CLOCK}[\])]?"
"""A time of day, with or without its date."""
VERSE = r"\d+:\d\b"
"""A chapter's later verses look like times, but its first ones give it away."""
