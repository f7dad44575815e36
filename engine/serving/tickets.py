"""A worker's hold on the streams of tickets: taking, keeping and finishing them."""

import time
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Any

import redis

from engine.models import keys
from engine.serving import protocol
from engine.serving.client import DEADLINE_SECONDS
from engine.serving.lines import Line
from engine.serving.protocol import GROUP
from engine.stores.connections import run_all

_ABANDONED_MS = 2000  # a ticket whose claim is not renewed for this long is a dead worker's
_CLAIM_SECONDS = 0.5  # between looks for those
_Entries = dict[bytes, dict[bytes, bytes]]  # by id


@dataclass(frozen=True)
class Ticket:
    entry: bytes
    bot: str
    id: bytes


class Tickets:
    def __init__(self, queue: Any, holder: str, lines: Sequence[Line]) -> None:
        self._queue, self._holder, self.tag = queue, holder, ""
        self._held: dict[Line, Collection[bytes]] = dict.fromkeys(lines, ())
        self._next_claim = dict.fromkeys(lines, 0.0)

    def take(self, lines: Sequence[Line], wait_ms: int | None) -> dict[Line, list[Ticket]]:
        """A batch from each line that has one: abandoned entries if there are any, else new ones.

        Those that are too old or malformed are held too, but not returned.
        """
        try:
            taken = {line: claimed for line in lines if (claimed := self._claim(line))}
            pipe, streams = self._queue.pipeline(transaction=False), {}
            if not taken:
                streams = {self._stream(line).encode(): line for line in lines}
                wanted = dict.fromkeys(streams, ">")
                pipe.xreadgroup(GROUP, self._holder, wanted, lines[0].batch, wait_ms)
            *read, (now, _) = run_all(pipe.time())
        except redis.ResponseError as error:
            if not str(error).startswith(("NOGROUP", "UNBLOCKED", "no such key")):
                raise
            for line in lines:  # Redis is new or was emptied
                self._make_group(line)
            return {}
        taken |= {streams[name]: dict(entries) for each in read for name, entries in each or ()}
        self._held |= taken
        return {line: _alive(entries, now) for line, entries in taken.items()}

    def finish(self, pipe: Any, line: Line, but: Collection[bytes]) -> None:
        """Add the commands that delete a line's batch. What is left is claimed again later."""
        if done := [entry for entry in self._held[line] if entry not in but]:
            pipe.xack(self._stream(line), GROUP, *done).xdel(self._stream(line), *done)
        self._held[line] = ()

    def let_go(self) -> None:
        self._held = dict.fromkeys(self._held, ())

    def renew(self, pipe: Any) -> None:
        """Add the commands that keep the streams, and the tickets that are being worked on."""
        for line, held in self._held.items():
            pipe.pexpire(self._stream(line), protocol.KEEP_MS)
            if held:
                pipe.xclaim(self._stream(line), GROUP, self._holder, 0, list(held), justid=True)

    def _stream(self, line: Line) -> str:
        return keys.stream(line.name, self.tag)

    def _make_group(self, line: Line) -> None:
        try:
            self._queue.xgroup_create(self._stream(line), GROUP, "0", mkstream=True)
        except redis.ResponseError as error:
            if not str(error).startswith("BUSYGROUP"):  # it has one
                raise

    def _claim(self, line: Line) -> _Entries:
        """By id: Redis 6.2 would hide the ids of deleted entries, which would stay pending."""
        if time.monotonic() < self._next_claim[line]:
            return {}
        queue, stream = self._queue, self._stream(line)
        for other in queue.xinfo_consumers(stream, GROUP):
            if other["idle"] > protocol.KEEP_MS and not other["pending"]:
                queue.xgroup_delconsumer(stream, GROUP, other["name"])
        ids = queue.xautoclaim(
            stream, GROUP, self._holder, _ABANDONED_MS, count=line.batch, justid=True
        )
        if not ids:
            self._next_claim[line] = time.monotonic() + _CLAIM_SECONDS
        return {id: dict(queue.xrange(stream, id, id)).get(id, {}) for id in ids}


def _alive(entries: _Entries, now: int) -> list[Ticket]:
    """Those for which someone may still be waiting, by Redis's clock."""
    return [
        Ticket(entry, fields[b"from"].decode(errors="replace"), fields[b"id"])
        for entry, fields in entries.items()
        if fields.keys() >= {b"from", b"id"}
        and int(entry.partition(b"-")[0]) / 1000 + DEADLINE_SECONDS > now
    ]
