"""Serving one stream: taking its tickets, fetching their queries, and sending the replies."""

import secrets
import threading
import time
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import redis
from pydantic import ValidationError

from engine.errors import StoreError, describe
from engine.models import keys
from engine.models.records import Kind
from engine.replies import Reply
from engine.requests import Query
from engine.service import Engine
from engine.serving import protocol
from engine.serving.client import BATCH, DEADLINE_SECONDS
from engine.serving.protocol import GROUP
from engine.stores.connections import plain_errors, unless_refused

_ABANDONED_MS = 2000  # a ticket whose claim is not renewed for this long is a dead worker's
_POLL_MS = 250
_FETCH_SECONDS = 1.0  # a bot that is slower is asked again, once its tickets count as abandoned


@dataclass(frozen=True)
class _Entry:
    id: bytes
    bot: str
    ticket: bytes


class Consumer:
    def __init__(self, queue: Any, engine: Engine, kind: Kind, tag: Callable[[], str]) -> None:
        self._queue, self._engine, self._kind, self._tag = queue, engine, kind, tag
        self._name, self._inbox = secrets.token_hex(6), queue.pubsub()
        self._stream = keys.stream(kind)
        self._held: Sequence[bytes] = ()
        self._next_claim = 0.0
        self.trouble: str | None = None
        """Why it cannot serve, if its last attempt failed."""

    def serve(self, stop: threading.Event) -> None:
        try:
            while not stop.is_set():
                try:
                    with plain_errors():
                        self._serve_batch()
                    self.trouble = None
                except StoreError as error:
                    self.trouble = str(error)
                    self._inbox.reset()
                    stop.wait(protocol.BEAT_SECONDS)
                finally:
                    self._held = ()
        finally:
            stop.set()  # a worker with a dead consumer must not go on looking healthy

    def renew(self, pipe: Any) -> None:
        """Add the commands that keep its stream, and the tickets that it is working on."""
        pipe.pexpire(self._stream, protocol.KEEP_MS)
        if held := self._held:
            pipe.xclaim(self._stream, GROUP, self._name, 0, held, justid=True)

    def _serve_batch(self) -> None:
        if not self._inbox.subscribed:
            self._inbox.subscribe(keys.inbox(self._name))
            self._inbox.get_message(timeout=_FETCH_SECONDS)  # the confirmation
        self._stream = keys.stream(self._kind, self._tag())
        taken, now = self._take()
        self._held = list(taken)
        entries = [
            _Entry(id, fields[b"from"].decode(errors="replace"), fields[b"id"])
            for id, fields in taken.items()
            if fields.keys() >= {b"from", b"id"}
            and int(id.partition(b"-")[0]) / 1000 + DEADLINE_SECONDS > now
        ]
        bodies = self._fetch(entries)
        wanted = {entry: body for entry in entries if (body := bodies.get(entry.ticket))}
        replies = self._answer(wanted)
        # A bot that could not be reached may be back soon, so its tickets stay to be claimed again.
        unreached = {entry.id for entry in entries if entry.ticket not in bodies}
        pipe = self._queue.pipeline(transaction=False)
        for entry, reply in replies.items():
            body = reply.model_dump_json(exclude_defaults=True).encode()
            pipe.publish(
                keys.inbox(entry.bot), protocol.ANSWERS + protocol.pack({entry.ticket: body})
            )
        if done := taken.keys() - unreached:
            pipe.xack(self._stream, GROUP, *done).xdel(self._stream, *done)
        run_all(pipe)

    def _take(self) -> tuple[dict[bytes, dict[bytes, bytes]], float]:
        """Abandoned entries if there are any, else new ones; and the time by Redis's clock."""
        try:
            if time.monotonic() >= self._next_claim:
                if claimed := self._claim():
                    return claimed, self._queue.time()[0]
                self._next_claim = time.monotonic() + 2 * _POLL_MS / 1000
            pipe = self._queue.pipeline(transaction=False)
            pipe.xreadgroup(GROUP, self._name, {self._stream: ">"}, BATCH[self._kind], _POLL_MS)
            streams, now = run_all(pipe.time())
        except redis.ResponseError as error:
            if not str(error).startswith(("NOGROUP", "UNBLOCKED", "no such key")):
                raise
            self._make_group()  # Redis is new or was emptied
            return {}, 0
        return dict(streams[0][1] if streams else []), now[0] + now[1] / 1e6

    def _make_group(self) -> None:
        try:
            self._queue.xgroup_create(self._stream, GROUP, "0", mkstream=True)
        except redis.ResponseError as error:
            if not str(error).startswith("BUSYGROUP"):  # another worker was first
                raise

    def _claim(self) -> dict[bytes, dict[bytes, bytes]]:
        """By id: Redis 6.2 would hide the ids of deleted entries, which would stay pending."""
        for other in self._queue.xinfo_consumers(self._stream, GROUP):
            if other["idle"] > protocol.KEEP_MS and not other["pending"]:
                self._queue.xgroup_delconsumer(self._stream, GROUP, other["name"])
        ids = self._queue.xautoclaim(
            self._stream, GROUP, self._name, _ABANDONED_MS, count=BATCH[self._kind], justid=True
        )
        return {id: dict(self._queue.xrange(self._stream, id, id)).get(id, {}) for id in ids}

    def _fetch(self, entries: Sequence[_Entry]) -> dict[bytes, bytes]:
        """Each ticket's query, which is empty if its bot has given up on it."""
        by_bot = defaultdict(list)
        for entry in entries:
            by_bot[entry.bot].append(entry.ticket)
        expected = set()
        for bot, tickets in by_bot.items():
            asking = protocol.WANTED + b" ".join([self._name.encode(), *tickets])
            if self._queue.publish(keys.inbox(bot), asking):
                expected.update(tickets)
        bodies: dict[bytes, bytes] = {}
        deadline = time.monotonic() + _FETCH_SECONDS
        while expected - bodies.keys():
            if (left := deadline - time.monotonic()) <= 0:
                self._inbox.reset()  # in case the fault is this subscription's
                break
            if (message := self._inbox.get_message(timeout=left)) and message["type"] == "message":
                bodies.update(protocol.unpack(message["data"]))
        return bodies

    def _answer(self, bodies: Mapping[_Entry, bytes]) -> dict[_Entry, Reply]:
        replies: dict[_Entry, Reply] = {}
        queries: dict[_Entry, Query] = {}
        for entry, body in bodies.items():
            try:
                queries[entry] = protocol.decode(body)
            except ValidationError as error:
                replies[entry] = Reply(error=f"The request was malformed. {describe(error)}")
        if queries:
            replies.update(
                zip(queries, self._engine.answer([*queries.values()], urgent=True), strict=True)
            )
        return replies


def run_all(pipe: Any) -> list[Any]:
    return unless_refused(pipe.execute(raise_on_error=False))
