"""Who is who, across all the sources of a corpus."""

import re
from collections import Counter

from training.corpus.cleaning import clean
from training.corpus.contacts import without_contacts
from training.corpus.readers.markup import without_direction_marks
from training.corpus.readers.reading import plain

NOBODY = -1
_DECORATION = re.compile(r"^~ |#\d{4}$")  # WhatsApp's mark of a stranger, and Discord's old tag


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
    def seen(self) -> list[str]:
        return [name for name in self._spellings.values() if name]

    def name(self, label: str) -> str:
        if label not in self._names:
            full = _DECORATION.sub("", " ".join(without_direction_marks(clean(label)).split()))
            name = without_contacts(full, Counter(), keep_links=True)
            if full and not name:
                person = f"Person {len(self._neutral) + 1}"
                name = self._neutral.setdefault(re.sub(r"\W", "", plain(full)), person)
            self._names[label] = self._spellings.setdefault(plain(name), name)
        return self._names[label]

    def number(self, name: str) -> int:
        return self._numbers.setdefault(name, len(self._numbers)) if name else NOBODY
