"""Simulated voters."""

import re
import time
from itertools import count
from random import Random

from bot.servers.voting import BallotBox, Posted
from engine.requests import Request, StepsTaken
from engine.service import Engine
from engine.stores import Store


class Electorate:
    """Members of one server, who each vote 👍 on a reply about the topic and 👎 on any other."""

    def __init__(self, store: Store, model: str, server: int, voters: int, topic: str) -> None:
        self._engine, self._box, self._random = (
            Engine(store),
            BallotBox(store),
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
            steps = self._engine.ask(StepsTaken(model=self._model, text=text, given=0)).steps
            self._box.cast(
                self._server, voter, reply, [self._model], steps, 1 if self._likes(text) else -1
            )

    def poll(self, size: int = 1000) -> tuple[float, float]:
        """The share of replies that are on the topic, and that are distinct."""
        texts = self.replies(range(size))
        return sum(bool(self._likes(text)) for text in texts) / size, len(set(texts)) / size
