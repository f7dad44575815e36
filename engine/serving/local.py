"""The engine in this process, off the event loop."""

import asyncio
from collections import deque
from concurrent.futures import Future, ThreadPoolExecutor
from functools import partial

from engine.models.records import KINDS, Kind
from engine.replies import Reply
from engine.requests import Query
from engine.service import Engine
from engine.serving.client import BUSY
from engine.serving.lines import MAX_WAITING, Line, line_for, lines_of
from engine.stores import Store


class LocalClient:
    def __init__(self, store: Store, cache_mb: int) -> None:
        self._desks = {kind: _Desk(kind, Engine(store, cache_mb)) for kind in KINDS}

    async def ask(self, query: Query) -> Reply:
        return await self._desks[query.kind].ask(query)

    async def close(self) -> None:
        for desk in self._desks.values():
            desk.thread.shutdown(wait=False, cancel_futures=True)


class _Desk:
    """Serves one kind of part's lines."""

    def __init__(self, kind: Kind, engine: Engine) -> None:
        self._engine, self._lines, self.thread = engine, lines_of(kind), ThreadPoolExecutor(1)
        self._waiting = {line: deque[tuple[Query, Future[Reply]]]() for line in self._lines}

    async def ask(self, query: Query) -> Reply:
        waiting, future = self._waiting[line_for(query)], Future[Reply]()
        if len(waiting) >= MAX_WAITING:
            return Reply(error=BUSY)
        waiting.append((query, future))
        self.thread.submit(self._serve_some)
        return await asyncio.wrap_future(future)

    def _serve_some(self) -> None:
        for line in self._lines:
            self._serve_batch(line)

    def _serve_batch(self, line: Line) -> None:
        waiting = self._waiting[line]
        taken = [waiting.popleft() for _ in range(min(line.batch, len(waiting)))]
        wanted = [(query, f) for query, f in taken if f.set_running_or_notify_cancel()]
        make_way = partial(self._serve_batch, self._lines[0]) if line.is_long else None
        replies = self._engine.answer([it for it, _ in wanted], urgent=True, make_way=make_way)
        for (_, future), reply in zip(wanted, replies, strict=True):
            future.set_result(reply)
