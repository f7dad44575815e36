"""The asking side of the queue. A query stays in this process until a worker asks for it."""

import asyncio
import itertools
import secrets
from collections.abc import Coroutine, Iterable
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import redis.asyncio

from engine.errors import PrattleError, StoreError
from engine.models import keys
from engine.replies import Reply
from engine.requests import Query
from engine.serving import protocol
from engine.serving.client import BUSY
from engine.serving.lines import MAX_WAITING, line_for
from engine.stores import Store
from engine.stores.connections import connect, plain_errors
from engine.stores.redis import RedisStore

_NO_WORKER = PrattleError("No worker is running.", "Start one with prattle worker.")
_REFUSALS = {b"idle": _NO_WORKER, b"busy": PrattleError(BUSY)}
_SUBMIT = f"""
if redis.call('EXISTS', KEYS[2]) == 0 then return 'idle' end
if redis.call('XLEN', KEYS[1]) >= {MAX_WAITING} then return 'busy' end
redis.call('XADD', KEYS[1], '*', 'from', ARGV[1], 'id', ARGV[2])
redis.call('PEXPIRE', KEYS[1], {protocol.KEEP_MS})
return ''
"""
_WATCH_SECONDS = 0.1
_QUIET_SECONDS = 1.5


@dataclass(frozen=True)
class _Waiting:
    body: bytes
    reply: asyncio.Future[Reply]


class QueueClient:
    def __init__(self, url: str, store: Store) -> None:
        self._redis, self._stores = connect(url, redis.asyncio), (store, RedisStore(url))
        self._name, self._numbers, self._tag = secrets.token_hex(8), itertools.count(), ""
        self._knows_tag = False
        self._waiting: dict[bytes, _Waiting] = {}
        self._connecting: asyncio.Task[None] | None = None
        self._tasks: set[asyncio.Task[None]] = set()
        self._closed = False  # a cancellation can be lost inside redis-py, so the loops check this

    async def ask(self, query: Query) -> Reply:
        ticket = f"{self._name}-{next(self._numbers)}".encode()
        future: asyncio.Future[Reply] = asyncio.get_running_loop().create_future()
        try:
            await self._connected()
            self._waiting[ticket] = _Waiting(protocol.encode(query), future)
            tag, refusal = self._tag, await self._submit(query, ticket)
            if refusal is _NO_WORKER and await self._read_tag() != tag:  # the store was emptied
                refusal = await self._submit(query, ticket)
            return Reply.failing(refusal) if refusal else await future
        except StoreError as error:
            return Reply.failing(error)
        finally:
            self._waiting.pop(ticket, None)

    async def close(self) -> None:
        self._closed = True
        for task in self._tasks:
            task.cancel()
        await asyncio.gather(*self._tasks, return_exceptions=True)
        await self._redis.aclose()
        self._stores[1].close()

    async def _command(self, *words: str | bytes | float) -> Any:
        with plain_errors():
            return await self._redis.execute_command(*words)

    async def _submit(self, query: Query, ticket: bytes) -> PrattleError | None:
        """Returns why the ticket was refused, if it was."""
        names = keys.stream(line_for(query).name, self._tag), keys.heartbeat(self._tag)
        return _REFUSALS.get(await self._command("EVAL", _SUBMIT, 2, *names, self._name, ticket))

    async def _read_tag(self) -> str:
        self._tag = await asyncio.to_thread(protocol.queue_tag, *self._stores)
        self._knows_tag = True
        return self._tag

    async def _connected(self) -> None:
        """Askers share one attempt. After a failure, the next asker makes another."""
        if self._connecting is None:
            self._connecting = self._spawn(self._connect())
        await asyncio.shield(self._connecting)

    async def _connect(self) -> None:
        inbox = self._redis.pubsub()
        try:
            if not self._knows_tag:
                await self._read_tag()
            with plain_errors():
                await inbox.subscribe(keys.inbox(self._name))
                await inbox.get_message(timeout=_QUIET_SECONDS)  # the confirmation
        except BaseException:
            self._connecting = None
            await inbox.aclose()
            raise
        self._spawn(self._listen(inbox))

    def _spawn(self, work: Coroutine[Any, Any, None]) -> asyncio.Task[None]:
        self._tasks.add(task := asyncio.create_task(work))
        task.add_done_callback(self._tasks.discard)
        return task

    async def _listen(self, inbox: Any) -> None:
        watch = self._spawn(self._watch(self._connecting))
        try:
            with plain_errors():
                while not self._closed:
                    if (message := await _next_message(inbox))["type"] == "message":
                        await self._receive(message["data"])
        except StoreError as error:
            await self._redis.connection_pool.disconnect()  # the others may have died with it
            self._fail(self._waiting, error)
        finally:
            self._connecting = None
            watch.cancel()
            await inbox.aclose()

    async def _receive(self, message: bytes) -> None:
        if message.startswith(protocol.WANTED):
            worker, *tickets = message.removeprefix(protocol.WANTED).split()
            bodies = {t: self._waiting[t].body if t in self._waiting else b"" for t in tickets}
            await self._command("PUBLISH", keys.inbox(worker.decode()), protocol.pack(bodies))
            return
        for ticket, body in protocol.unpack(message.removeprefix(protocol.ANSWERS)):
            with suppress(ValueError):
                self._settle(ticket, Reply.model_validate_json(body))

    async def _watch(self, connection: object) -> None:
        """Fail waiting queries as soon as it is plain that no one will answer them."""
        while self._connecting is connection:
            await asyncio.sleep(_WATCH_SECONDS)
            tickets = list(self._waiting)
            try:
                if tickets and not await self._command("EXISTS", keys.heartbeat(self._tag)):
                    self._fail(tickets, _NO_WORKER)
            except StoreError as error:
                self._fail(tickets, error)

    def _fail(self, tickets: Iterable[bytes], error: PrattleError) -> None:
        for ticket in list(tickets):
            self._settle(ticket, Reply.failing(error))

    def _settle(self, ticket: bytes, reply: Reply) -> None:
        """Delivery is at least once, so all but the first reply are dropped."""
        if (waiting := self._waiting.pop(ticket, None)) and not waiting.reply.done():
            waiting.reply.set_result(reply)


async def _next_message(inbox: Any) -> Any:
    """A connection can die without a word, as behind a NAT, so a quiet one must answer a ping."""
    if message := await inbox.get_message(timeout=_QUIET_SECONDS):
        return message
    await inbox.ping()
    if pong := await inbox.get_message(timeout=_QUIET_SECONDS):
        return pong
    raise redis.TimeoutError
