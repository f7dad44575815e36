"""The asking side of the queue. Every request gets one reply, text or error, by its deadline."""

import asyncio
import itertools
import secrets
from contextlib import suppress
from typing import Any

import redis.asyncio

from engine.errors import StoreError
from engine.models import keys
from engine.replies import Reply
from engine.requests import Query
from engine.serving import protocol
from engine.stores.connections import connect, plain_errors

_NO_WORKER = "No worker is running. The host should start one with prattle worker."
_TOO_LATE = "No worker answered in time. Try again."
_SUBMIT = f"""
if redis.call('EXISTS', KEYS[2]) == 0 then return 0 end
if redis.call('XLEN', KEYS[1]) >= {protocol.MAX_WAITING} then return 1 end
local entry = redis.call('XADD', KEYS[1], '*', 'from', ARGV[1], 'id', ARGV[2], 'request', ARGV[3])
redis.call('PEXPIRE', KEYS[1], {protocol.KEEP_MS})
return entry
"""
_WATCH_SECONDS = 0.1


class QueueClient:
    def __init__(self, url: str) -> None:
        self._redis = connect(url, redis.asyncio)
        self._name, self._numbers = secrets.token_hex(8), itertools.count()
        self._waiting: dict[bytes, asyncio.Future[Reply | str]] = {}  # a string: why none will come
        self._tasks: list[asyncio.Task[None]] = []
        self._closed = False  # a cancellation can be lost inside redis-py, so the loops check this

    async def ask(self, query: Query) -> Reply:
        if not self._tasks:
            self._tasks = [asyncio.create_task(self._listen()), asyncio.create_task(self._watch())]
        number, stream = b"%d" % next(self._numbers), protocol.STREAMS[query.kind]
        future = self._waiting[number] = asyncio.get_running_loop().create_future()
        timer = future.get_loop().call_later(
            protocol.DEADLINE_SECONDS, self._settle, number, _TOO_LATE
        )
        body = protocol.encode(query)
        try:
            entry = await self._command(
                "EVAL", _SUBMIT, 2, stream, protocol.HEARTBEAT, self._name, number, body
            )
            if isinstance(entry, int):
                return Reply(error=protocol.BUSY if entry else _NO_WORKER)
            if isinstance(outcome := await future, Reply):
                return outcome
            if outcome in (_NO_WORKER, _TOO_LATE):
                await self._command("XDEL", stream, entry)  # so that it never runs
            return Reply(error=outcome)
        except StoreError as error:
            return Reply(error=str(error))
        finally:
            timer.cancel()
            self._waiting.pop(number, None)

    async def close(self) -> None:
        self._closed = True
        for task in self._tasks:
            task.cancel()
        await asyncio.gather(*self._tasks, return_exceptions=True)
        await self._redis.aclose()

    async def _command(self, *words: str | bytes | float) -> Any:
        with plain_errors():
            return await self._redis.execute_command(*words)

    def _settle(self, number: bytes, outcome: Reply | str) -> None:
        """Delivery is at least once, so all but the first outcome are dropped."""
        if (future := self._waiting.pop(number, None)) and not future.done():
            future.set_result(outcome)

    async def _listen(self) -> None:
        while not self._closed:
            try:
                if popped := await self._command("BLPOP", keys.replies(self._name), 1):
                    number, _, body = popped[1].partition(b" ")
                    with suppress(ValueError):
                        self._settle(number, Reply.model_validate_json(body))
            except StoreError:
                await asyncio.sleep(_WATCH_SECONDS)

    async def _watch(self) -> None:
        """Fail waiting requests as soon as it is plain that no one will answer them."""
        while not self._closed:
            await asyncio.sleep(_WATCH_SECONDS)
            numbers = list(self._waiting)
            try:
                if not numbers or await self._command("EXISTS", protocol.HEARTBEAT):
                    continue
                cause = _NO_WORKER
            except StoreError as error:
                cause = str(error)
            for number in numbers:
                self._settle(number, cause)
