"""Simulated voters who like one topic, and what their votes do to a chain."""

import re
import time
from itertools import count
from pathlib import Path
from random import Random

from benchmarks.measuring import Lab
from bot.voting import BallotBox, Posted
from engine import plots
from engine.catalog import Catalog
from engine.requests import Request
from engine.service import Engine
from engine.stores import Store
from engine.stores.redis import RedisStore
from training.experiments.pages import table

_TOPICS = {
    "the house": r"\b(room|door|window|house|table|chair)\b",
    "Holmes": r"\bHolmes\b",
    "crime": r"\b(police|murder|crime|criminal|evidence|case|[Ii]nspector)\b",
}
_CHECKPOINTS = range(0, 401, 50)


class Electorate:
    """Members of one server, who each vote 👍 on a reply about the topic and 👎 on any other."""

    def __init__(self, store: Store, model: str, server: int, voters: int, topic: str) -> None:
        self._engine, self._box, self._random = (
            Engine(store),
            BallotBox(Catalog(store)),
            Random(server),
        )
        self._model, self._server, self._voters, self._likes = (
            model,
            server,
            voters,
            re.compile(topic).search,
        )
        self._replies = count(1)

    def replies(self, seeds: range) -> list[str]:
        asked = [
            Request(generator="markov", model=self._model, server=self._server, random_seed=n)
            for n in seeds
        ]
        return [reply.checked().text for reply in self._engine.answer(asked)]

    def vote(self, times: int) -> None:
        for _ in range(times):
            number = next(self._replies)
            (text,) = self.replies(range(-number - 10**6, -number - 10**6 + 1))
            voter, reply = self._random.randrange(self._voters), Posted(number, time.time(), text)
            self._box.cast(
                self._server, voter, reply, self._model, 0, 1 if self._likes(text) else -1
            )

    def poll(self, size: int = 1000) -> tuple[float, float]:
        """The share of replies that are on the topic, and that are distinct."""
        texts = self.replies(range(size))
        return sum(bool(self._likes(text)) for text in texts) / size, len(set(texts)) / size


def report(lab: Lab) -> str:
    lab.train(lab.corpora / "sherlock.txt", "sherlock")
    store, servers = RedisStore(lab.redis.url), count(1)
    bystander = Electorate(store, "sherlock", next(servers), 1, "")
    before, curves, rows = bystander.replies(range(500)), {}, []
    for name, voters in [*((name, 20) for name in _TOPICS), ("the house", 1)]:
        electorate, polls = Electorate(store, "sherlock", next(servers), voters, _TOPICS[name]), []
        for votes in _CHECKPOINTS:
            electorate.vote(_CHECKPOINTS.step if votes else 0)
            polls.append(electorate.poll())
        label = f"{name}, {voters} voter{'s' * (voters > 1)}"
        curves[label] = [100 * share for share, _ in polls]
        (first, _), (last, distinct) = polls[0], polls[-1]
        rows.append(
            [label, f"{first:.1%}", f"{last:.1%}", f"{last / first:.1f}×", f"{distinct:.1%}"]
        )
    electorate.vote(1600)
    figure = plots.curves(
        "Votes on Sherlock", ("votes", _CHECKPOINTS), "% of replies on the topic", curves
    )
    figure.savefig(Path("docs/pictures/votes.png"))
    same = "were" if bystander.replies(range(500)) == before else "were NOT"
    return (
        f"{table(['Topic', 'Before', 'After 400 votes', 'Gain', 'Distinct replies'], rows)}\n\n"
        f"After 2,000 votes the lone voter's topic stood at {electorate.poll()[0]:.1%}. "
        f"Another server's 500 seeded replies {same} identical before and after."
    )
