"""What the bot needs of an engine, wherever it runs."""

from typing import Protocol

from engine.models.records import Kind
from engine.replies import Reply
from engine.requests import Query

DEADLINE_SECONDS = 15
"""How long an asker waits. It then cancels `ask`, and a query that has not begun never runs."""
MAX_WAITING = 512  # queries for one kind of part
BATCH: dict[Kind, int] = {"markov": 8, "lstm": 32}
BUSY = "Prattle is busy just now. Try again in a moment."


class Client(Protocol):
    """Each kind of part has its own line, so that a chain never waits behind an LSTM."""

    async def ask(self, query: Query) -> Reply: ...

    async def close(self) -> None: ...
