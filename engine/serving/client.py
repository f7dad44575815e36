"""What the bot needs of an engine, wherever it runs."""

from typing import Protocol

from engine.replies import Reply
from engine.requests import Query

DEADLINE_SECONDS = 15
"""How long an asker waits. It then cancels `ask`, and a query that has not begun never runs."""
BUSY = "Prattle is busy just now. Try again in a moment."


class Client(Protocol):
    async def ask(self, query: Query) -> Reply: ...

    async def close(self) -> None: ...
