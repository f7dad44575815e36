"""Who is who, across all the sources of a corpus."""

import re
from collections import Counter
from collections.abc import Collection

from engine.errors import PrattleError
from engine.text.contacts import without_contacts
from engine.text.words import WORD
from training.corpus import digest
from training.corpus.cleaning import clean
from training.corpus.formats.markup import without_direction_marks
from training.corpus.options import plain

NOBODY = -1
_DECORATION = re.compile(r"^~ |#\d{4}$")  # WhatsApp's mark of a stranger, and Discord's old tag
_DIGITS = re.compile(r"_?(\+?\d(?:\W{0,2}\d){6,})_?")


class Speakers:
    """Gives each a name that is fit to show, and numbers those who have something to say."""

    def __init__(self) -> None:
        self._names = {"": ""}  # by the label in the file
        self._spellings = {"": ""}  # by the plain name
        self._neutral: dict[str, str] = {}  # by phone number or address
        self._numbers: dict[str, int] = {}  # by name

    @property
    def heard(self) -> tuple[str, ...]:
        return tuple(self._numbers)

    @property
    def listing(self) -> str:
        names = ", ".join([name for name in self._spellings.values() if name][:20])
        return f"The speakers are: {names}." if names else "It names no speakers."

    def name(self, label: str) -> str:
        if label not in self._names:
            full = _tidy(label)
            name = without_contacts(full, Counter(), keep_links=True)
            name = " ".join(_DIGITS.sub(" ", name).split())  # even where letters touch them
            if full and not name:
                person = f"Person {len(self._neutral) + 1}"
                name = self._neutral.setdefault(_identity(full), person)
            self._names[label] = self._spellings.setdefault(plain(name), name)
        return self._names[label]

    def number(self, name: str) -> int:
        return self._numbers.setdefault(name, len(self._numbers)) if name else NOBODY


class LeftOut:
    """The people whose messages are not learned. Each is remembered only by a digest."""

    def __init__(self, typed: Collection[str], remembered: Collection[str]) -> None:
        self.digests = set(remembered)
        self._typed = {_identity(name): name for name in typed}
        self._found = {it for it in self._typed if digest(it.encode()) in remembered}

    def includes(self, label: str, name: str) -> bool:
        """It is the label that is remembered, since another export may have another Person 1."""
        if not (label and (self._typed or self.digests)):
            return False
        own = _identity(_tidy(label))
        if found := self._typed.keys() & {own, _identity(name)}:
            self._found |= found
            self.digests.add(digest(own.encode()))
        return digest(own.encode()) in self.digests

    def check_all_found(self, speakers: Speakers) -> None:
        """A misspelt name would leave its owner in."""
        for identity in self._typed.keys() - self._found:
            raise PrattleError(f"No speaker is called {self._typed[identity]}. {speakers.listing}")


def _tidy(label: str) -> str:
    return _DECORATION.sub("", " ".join(without_direction_marks(clean(label)).split()))


def _identity(name: str) -> str:
    """The same however its case, spaces and punctuation are typed."""
    return "".join(WORD.findall(plain(clean(name)))).replace("’", "").replace("'", "") or name
