"""The engine in this process, off the event loop."""

import asyncio
from collections import deque
from concurrent.futures import Future, ThreadPoolExecutor

from engine.models.records import KINDS, Kind
from engine.replies import Reply
from engine.requests import Query
from engine.service import Engine
from engine.serving.client import BATCH, BUSY, MAX_WAITING
from engine.stores import Store


class LocalClient:
    def __init__(self, store: Store, cache_mb: int) -> None:
        self._lines = {kind: _Line(kind, Engine(store, cache_mb)) for kind in KINDS}

    async def ask(self, query: Query) -> Reply:
        return await self._lines[query.kind].ask(query)

    async def close(self) -> None:
        for line in self._lines.values():
            line.thread.shutdown(wait=False, cancel_futures=True)


class _Line:
    def __init__(self, kind: Kind, engine: Engine) -> None:
        self._batch, self._engine = BATCH[kind], engine
        self._waiting: deque[tuple[Query, Future[Reply]]] = deque()
        self.thread = ThreadPoolExecutor(1)

    async def ask(self, query: Query) -> Reply:
        if len(self._waiting) >= MAX_WAITING:
            return Reply(error=BUSY)
        future: Future[Reply] = Future()
        self._waiting.append((query, future))
        self.thread.submit(self._answer_some)
        return await asyncio.wrap_future(future)

    def _answer_some(self) -> None:
        taken = [self._waiting.popleft() for _ in range(min(self._batch, len(self._waiting)))]
        wanted = [(query, f) for query, f in taken if f.set_running_or_notify_cancel()]
        replies = self._engine.answer([query for query, _ in wanted], urgent=True)
        for (_, future), reply in zip(wanted, replies, strict=True):
            future.set_result(reply)
