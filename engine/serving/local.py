"""Asking the engine from async code: through the queue, or in this process."""

import asyncio
from concurrent.futures import ThreadPoolExecutor
from typing import Protocol

from engine.models.records import KINDS
from engine.replies import Reply
from engine.requests import Query
from engine.service import Engine
from engine.stores import Store


class Client(Protocol):
    async def ask(self, query: Query) -> Reply: ...

    async def close(self) -> None: ...


class LocalClient:
    """Runs the engine off the event loop, with a thread for each kind of part."""

    def __init__(self, store: Store, cache_mb: int) -> None:
        self._engines = {kind: (ThreadPoolExecutor(1), Engine(store, cache_mb)) for kind in KINDS}

    async def ask(self, query: Query) -> Reply:
        thread, engine = self._engines[query.kind]
        (reply,) = await asyncio.wrap_future(thread.submit(engine.answer, [query]))
        return reply

    async def close(self) -> None:
        for thread, _ in self._engines.values():
            thread.shutdown(wait=False, cancel_futures=True)
