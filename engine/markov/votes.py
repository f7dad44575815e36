"""What a server's votes taught: bounded factors laid over a chain's immutable counts.

Voters are dealt into a few panels, and each transition keeps a tally for each panel. A panel's say
is capped, so one person can never do more than one panel's share, and no one's id is needed.
Tallies are keyed by the tokens' text, so they outlive a retraining.
"""

import json
import math
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

from engine.models import keys
from engine.stores.base import REVISION, Store, new_revision
from engine.text.tokens import END, START, Context, Unit

SPAN = {Unit.WORD: 1, Unit.CHAR: 3}
"""How many tokens before a step count as its transition; few, so that a vote carries over."""
PANELS = 16
STEP = 3.0  # the factor of one panel that likes a transition
MIN_FACTOR, MAX_FACTOR = 0.4, 30.0
PANEL_QUOTA = 1500  # transitions that one panel may add, so that no one can fill the table
# A dislike says less than a like, since most of a poor sentence is innocent.
_WORTH = {1: 3, 0: 0, -1: -1}  # of a vote, in its panel's tally
_DISLIKE = 0.1  # of a step, for a panel whose tally is negative


class Factors(NamedTuple):
    factors: Mapping[str, float]
    ceiling: float  # no token's factor is higher, the unlisted ones' included

    def acceptance(self, token: str, choices: int) -> float:
        """The token's factor, as a share of the highest. Where there are few choices a large
        factor would leave only one, so there it is held lower and replies stay varied."""
        limit = max(STEP, math.sqrt(choices))
        return min(self.factors.get(token, 1.0), limit) / min(self.ceiling, limit)


FactorsByContext = Mapping[Context, Factors]


def transitions(unit: Unit, text: str, given: int) -> set[str]:
    """The steps of a reply that the chain took itself, after `given` characters that it did not."""
    tokens = [START, *unit.tokenise(text), END]
    if given:
        tokens = tokens[1 + len(unit.tokenise(text[:given])) :]
    width = SPAN[unit] + 1
    return {" ".join(tokens[at : at + width]) for at in range(len(tokens) - width + 1)}


@lru_cache(maxsize=PANELS * PANEL_QUOTA)
def _factor(tallies: bytes) -> float:
    say = sum(1 if tally > 0 else -_DISLIKE for tally in json.loads(tallies) if tally)
    return min(MAX_FACTOR, max(MIN_FACTOR, float(STEP**say)))


class Tallies:
    """One server's votes on one model."""

    def __init__(self, store: Store, server: int, model: str) -> None:
        self._store, self.key = store, keys.votes(server, model)

    def revision(self) -> bytes | None:
        return self._store.get(self.key, REVISION)

    def add(self, steps: Iterable[str], panel: int, before: int, vote: int) -> None:
        """Count a vote of 1 or -1 in place of an earlier one, or of 0."""
        fields = sorted(steps)
        while not self._try_to_add(fields, panel, _WORTH[vote] - _WORTH[before]):
            pass  # another bot's vote came first

    def _try_to_add(self, fields: Sequence[str], panel: int, worth: int) -> bool:
        quota = f"added:{panel}"
        revision, used, *rows = self._store.get_many(self.key, [REVISION, quota, *fields])
        added, pairs = int(used or 0), [REVISION.encode(), new_revision()]
        for field, stored in zip(fields, rows, strict=True):
            if stored or added < PANEL_QUOTA:
                added += stored is None
                tallies = json.loads(stored) if stored else [0] * PANELS
                tallies[panel] += worth
                pairs += [field.encode(), json.dumps(tallies, separators=(",", ":")).encode()]
        pairs += [quota.encode(), b"%d" % added]
        return self._store.swap(self.key, revision or b"", pairs, whole=False)

    def factors(self) -> dict[Context, float]:
        """Each adjusted transition, as its tokens, with its factor."""
        found = {}
        for batch in self._store.scan(self.key):
            for field, stored in zip(batch[::2], batch[1::2], strict=True):
                if b" " in field and (value := _factor(stored)) != 1:
                    found[tuple(field.decode().split(" "))] = value
        return found

    def by_context(self) -> FactorsByContext:
        grouped: dict[Context, dict[str, float]] = defaultdict(dict)
        for tokens, value in self.factors().items():
            grouped[tokens[:-1]][tokens[-1]] = value
        return {key: Factors(row, max(1.0, *row.values())) for key, row in grouped.items()}
