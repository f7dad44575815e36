"""Ballots: one changeable vote for each person and reply, while voting on it is open."""

import hashlib
import time
from collections.abc import Collection, Iterable
from dataclasses import dataclass

from engine.errors import PrattleError
from engine.markov import votes
from engine.models import keys
from engine.stores import Store

OPEN_HOURS = 24


@dataclass(frozen=True)
class Posted:
    """One of the bot's replies, as it stands in a channel."""

    id: int
    at: float
    text: str
    edits: int = 0  # how many other texts it has had


class BallotBox:
    """Store calls block, and only one thread may make them."""

    def __init__(self, store: Store) -> None:
        self._store = store

    def cast(
        self,
        server: int,
        user: int,
        reply: Posted,
        models: Iterable[str],
        steps: Collection[str],
        vote: int,
    ) -> bool:
        """Count +1 or -1 on the reply's steps. False if that was the user's vote."""
        closes = reply.at + 3600 * OPEN_HOURS
        if time.time() > closes:
            raise PrattleError(f"Voting on a reply closes after {OPEN_HOURS} hours.")
        key = keys.ballots(server, reply.id, reply.edits)
        voter = _scramble(reply.id, user).hex()
        before = int(self._store.get(key, voter) or 0)
        if before == vote:
            return False
        self._store.put(key, [voter.encode(), b"%d" % vote])
        self._store.expire(key, closes)
        panel = _scramble(server, user)[0] % votes.PANELS
        for model in models:
            votes.Tallies(self._store, server, model).add(steps, panel, before, vote)
        return True

    def reset(self, server: int) -> None:
        """Ballots go too, or changing one would take back a vote that no longer counts."""
        self._store.drop(keys.all_votes(server))
        self._store.drop(keys.all_ballots(server))


def _scramble(context: int, user: int) -> bytes:
    return hashlib.sha256(b"%d:%d" % (context, user)).digest()[:8]
