"""A quiz in progress. It lives in memory, and its scores go with it."""

import asyncio
import secrets
from collections import Counter
from dataclasses import dataclass, field

from engine.errors import PrattleError
from engine.replies import Reply

ROUND_SECONDS = 45


@dataclass
class Round:
    line: Reply
    choices: list[str]  # voices
    guesses: dict[int, str] = field(default_factory=dict)  # by player
    is_called: bool = False  # whether it need not run its full time
    is_open: bool = True


class Game:
    def __init__(self, model: str, starter: int, length: int) -> None:
        self.id = secrets.randbits(32)
        self.model, self.starter, self.length = model, starter, length
        self.rounds: list[Round] = []
        self.names: dict[int, str] = {}  # of the players
        self.scores = Counter[int]()
        self.ending = ""  # why it ends early
        self._clock: asyncio.Task[None] | None = None

    @property
    def round(self) -> Round:
        return self.rounds[-1]

    @property
    def is_over(self) -> bool:
        return not self.round.is_open and bool(self.ending or len(self.rounds) == self.length)

    def guess(self, player: int, name: str, choice: int) -> None:
        """The round is called once all who played the last one have guessed."""
        if player in self.round.guesses:
            raise PrattleError("You have had your guess.")
        self.round.guesses[player], self.names[player] = self.round.choices[choice], name
        expected = self.rounds[-2].guesses if len(self.rounds) > 1 else {}
        if expected and expected.keys() <= self.round.guesses.keys():
            self.call()

    def call(self, ending: str = "") -> None:
        """Cut the round short; with an `ending`, the game too."""
        self.round.is_called, self.ending = True, self.ending or ending
        if self._clock:
            self._clock.cancel()

    async def wait(self) -> None:
        """Until the game has its next thing to say."""
        if self.round.is_open and not (self.round.is_called or self.ending):
            self._clock = asyncio.create_task(asyncio.sleep(ROUND_SECONDS))
            await asyncio.wait([self._clock])

    def score(self) -> list[int]:
        """Close the round. Returns the players who were right."""
        guesses, self.round.is_open = self.round.guesses, False
        if not (guesses or self.round.is_called):
            self.ending = self.ending or "No one guessed, so the quiz is over."
        right = [player for player, voice in guesses.items() if voice == self.round.line.voice]
        self.scores.update({player: int(player in right) for player in guesses})
        return right
