"""The answering side of the queue: a thread for each stream, and a heartbeat."""

import gc
import logging
import secrets
import threading
import time
from collections.abc import Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from typing import Any

import redis
from pydantic import ValidationError

from engine.errors import StoreError, describe
from engine.models import keys
from engine.models.catalog import Catalog
from engine.models.publishing import reclaim
from engine.models.records import KINDS, Kind
from engine.replies import Reply
from engine.requests import Query
from engine.service import Engine
from engine.serving import protocol
from engine.serving.health import Health
from engine.serving.protocol import GROUP
from engine.settings import Settings
from engine.stores import open_store
from engine.stores.connections import connect, plain_errors
from engine.writers import writer_of

log = logging.getLogger(__name__)
Entry = tuple[bytes, dict[bytes, bytes]]
_BATCH: dict[Kind, int] = {"markov": 8, "lstm": 32}
_ABANDONED_MS = 2000  # a request held this long is taken to be a dead worker's
_POLL_MS = 250
_RECLAIM_SECONDS = 30


class Consumer:
    """Serves one stream."""

    def __init__(self, queue: Any, engine: Engine, kind: Kind, name: str) -> None:
        self._queue, self._engine, self._name = queue, engine, name
        self._stream, self._batch = protocol.STREAMS[kind], _BATCH[kind]
        self._next_claim = 0.0

    def serve(self, stop: threading.Event) -> None:
        try:
            while not stop.is_set():
                try:
                    with plain_errors():
                        self._answer(*self._take())
                except StoreError:  # the heartbeat reports it
                    stop.wait(protocol.BEAT_SECONDS)
        finally:
            stop.set()  # a worker with a dead consumer must not go on looking healthy

    def _take(self) -> tuple[list[Entry], float]:
        """Abandoned entries if there are any, else new ones; and the time by Redis's clock."""
        try:
            if time.monotonic() >= self._next_claim:
                if claimed := self._claim():
                    return claimed, self._queue.time()[0]
                self._next_claim = time.monotonic() + 2 * _POLL_MS / 1000
            pipe = self._queue.pipeline(transaction=False)
            pipe.xreadgroup(GROUP, self._name, {self._stream: ">"}, self._batch, _POLL_MS)
            streams, now = pipe.time().execute()
        except redis.ResponseError:  # Redis is new or was emptied, so the group is gone
            self._queue.xgroup_create(self._stream, GROUP, "0", mkstream=True)
            return [], 0
        return streams[0][1] if streams else [], now[0] + now[1] / 1e6

    def _claim(self) -> list[Entry]:
        for other in self._queue.xinfo_consumers(self._stream, GROUP):
            if other["idle"] > protocol.KEEP_MS and not other["pending"]:
                self._queue.xgroup_delconsumer(self._stream, GROUP, other["name"])
        claimed = self._queue.xautoclaim(
            self._stream, GROUP, self._name, _ABANDONED_MS, count=self._batch
        )
        return [entry for entry in claimed[1] if entry[1]]

    def _answer(self, entries: Sequence[Entry], now: float) -> None:
        if not entries:
            return
        replies: dict[bytes, Reply] = {}
        requests: dict[bytes, Query] = {}
        for entry, fields in entries:
            if int(entry.partition(b"-")[0]) / 1000 + protocol.DEADLINE_SECONDS > now:
                try:
                    requests[entry] = protocol.decode(fields.get(b"request", b""))
                except ValidationError as error:
                    replies[entry] = Reply(error=f"The request was malformed. {describe(error)}")
        replies.update(zip(requests, self._engine.answer(list(requests.values())), strict=True))

        pipe = self._queue.pipeline()
        for entry, fields in entries:
            if entry in replies and b"from" in fields:
                key = keys.replies(fields[b"from"].decode())
                body = replies[entry].model_dump_json(exclude_defaults=True).encode()
                pipe.rpush(key, fields.get(b"id", b"") + b" " + body).pexpire(key, protocol.KEEP_MS)
        done = [entry for entry, _ in entries]
        pipe.xack(self._stream, GROUP, *done).xdel(self._stream, *done).execute()


def run(settings: Settings, queue_url: str, stop: threading.Event) -> None:
    """Serve until `stop` is set, then finish what has been taken."""
    queue, store, name = connect(queue_url), open_store(settings), secrets.token_hex(6)
    for kind in KINDS:
        writer_of(kind)  # now, so that no request waits for torch
    gc.freeze()  # or every full collection would walk torch's objects
    with ThreadPoolExecutor() as threads:
        consumers = [
            Consumer(queue, Engine(store, settings.cache_mb), kind, name) for kind in KINDS
        ]
        serving = [threads.submit(consumer.serve, stop) for consumer in consumers]
        threads.submit(_keep_tidy, Catalog(store), stop)
        try:
            _keep_beating(queue, Health(settings), serving)
        finally:
            stop.set()
        for consumer in serving:
            consumer.result()


def _keep_beating(queue: Any, health: Health, consumers: Sequence[Future[None]]) -> None:
    """Until the consumers have finished, so that the bot waits for their work."""
    reported: str | None = ""
    while not all(consumer.done() for consumer in consumers):
        if (trouble := _beat(queue)) != reported:
            log.log(logging.WARNING if trouble else logging.INFO, trouble or "Worker is ready.")
            reported = trouble
        if trouble is None:
            health.report()
        time.sleep(protocol.BEAT_SECONDS)


def _beat(queue: Any) -> str | None:
    """Say that a worker is alive. Returns the trouble, if that cannot be done."""
    pipe = queue.pipeline(transaction=False).set(protocol.HEARTBEAT, 1, px=protocol.HEARTBEAT_MS)
    for stream in protocol.STREAMS.values():
        pipe.pexpire(stream, protocol.KEEP_MS)
    try:
        with plain_errors():
            pipe.execute()
    except StoreError as error:
        return str(error)
    return None


def _keep_tidy(catalog: Catalog, stop: threading.Event) -> None:
    while not stop.wait(_RECLAIM_SECONDS):
        with suppress(StoreError):
            reclaim(catalog)
