"""Who is who, across all the sources of a corpus."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field

from engine.errors import PrattleError
from engine.text.contacts import without_contacts
from engine.text.words import WORD
from training.corpus import digest
from training.corpus.cleaning import clean
from training.corpus.formats.markup import without_direction_marks
from training.corpus.formats.reading import Account, Label
from training.corpus.options import plain

_DECORATION = re.compile(r"^~ |#\d{4}$")  # WhatsApp's mark of a stranger, and Discord's old tag
_DIGITS = re.compile(r"_?(\+?\d(?:\W{0,2}\d){6,})_?")
_JOINED = re.compile(r"(?i),? (?:and|und|et|y|и) |\s*[,/&+]\s*")
_MOST_NAMES = 4  # of one account. With more it is a bridge, through which many people write


@dataclass(eq=False)
class Person:
    name: str
    """Fit to show."""
    labels: set[str] = field(default_factory=set)
    """The names and ids that stand before their messages, as the files have them."""
    aliases: dict[str, None] = field(default_factory=dict)
    """Those names, and any others that the files give them."""
    members: tuple["Person", ...] = ()
    """If the label is that of several who speak at once."""

    @property
    def other_names(self) -> tuple[str, ...]:
        shown = {plain(name): name for name in map(_without_contacts, self.aliases)}
        return tuple(name for key, name in shown.items() if key not in ("", plain(self.name)))

    def answers_to(self) -> set[str]:
        own = {_identity(name) for name in (self.name, *self.aliases) if name}
        return own.union(*(member.answers_to() for member in self.members))


def people_of(labels: Iterable[Label]) -> list[Person]:
    """Whose each label is. An account goes by the last name that it took."""
    accounts = [it if isinstance(it, Account) else Account("", it) for it in labels]
    names: defaultdict[str, dict[str, None]] = defaultdict(dict)
    for account in accounts:
        if account.name not in ("", account.id):
            names[account.id][_tidy(account.name)] = None
    people, neutral, found = dict[str, Person](), dict[str, str](), list[Person]()
    for account in accounts:
        own, taken = _tidy(account.name), names[account.id]
        is_one_person = account.id and len(taken) <= _MOST_NAMES
        full = next(reversed(taken), own) if is_one_person else own
        if not (name := _without_contacts(full)) and full:
            name = neutral.setdefault(_identity(full), f"Person {len(neutral) + 1}")
        found.append(person := people.setdefault(plain(name), Person(name)))
        person.labels.update(filter(None, [own, account.id if is_one_person else ""]))
        person.aliases |= dict.fromkeys([own, *map(_tidy, account.other_names)])
    for key, person in people.items():
        members = [people[part] for part in _JOINED.split(key) if part and part in people]
        person.members = tuple(members) if len(members) > 1 else ()
    return found


def listing(people: Sequence[Person]) -> str:
    names = [*dict.fromkeys(person.name for person in people if person.name)]
    return f"The speakers are: {', '.join(names[:20])}." if names else "It names no speakers."


def called(names: Collection[str], people: Sequence[Person]) -> set[Person]:
    identities = set(map(_identity, names))
    return {person for person in set(people) if identities & person.answers_to()}


def left_out(
    typed: Collection[str], remembered: Collection[str], people: Sequence[Person]
) -> tuple[set[Person], set[str]]:
    """Whose messages are not learned, and the digests by which they are remembered.

    Those are of labels, since another export may have another Person 1.
    """
    digests = set(remembered)
    for name in typed:
        named = called([name], people)
        if not (named or _digest(name) in remembered):  # a misspelt name would leave its owner in
            raise PrattleError(f"No speaker is called {name}. {listing(people)}")
        alone = [person for person in named if not person.members] or named
        digests.update(_digest(label) for person in alone for label in person.labels)
    gone = {person for person in set(people) if digests & set(map(_digest, person.labels))}
    return gone | {person for person in people if gone.intersection(person.members)}, digests


def _without_contacts(name: str) -> str:
    name = without_contacts(name, Counter(), keep_links=True)
    return " ".join(_DIGITS.sub(" ", name).split())  # even where letters touch them


def _tidy(label: str) -> str:
    return _DECORATION.sub("", " ".join(without_direction_marks(clean(label)).split()))


def _digest(name: str) -> str:
    return digest(_identity(name).encode())


def _identity(name: str) -> str:
    """The same however its case, spaces and punctuation are typed."""
    return "".join(WORD.findall(plain(clean(name)))).replace("’", "").replace("'", "") or name
