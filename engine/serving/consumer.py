"""Serving one kind of part's lines: fetching each ticket's query, and sending the reply."""

import secrets
import threading
import time
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any

from pydantic import ValidationError

from engine.errors import StoreError, describe
from engine.models import keys
from engine.models.records import Kind
from engine.replies import Reply
from engine.requests import Query
from engine.service import Engine
from engine.serving import protocol
from engine.serving.lines import Line, lines_of
from engine.serving.tickets import Ticket, Tickets
from engine.stores.connections import plain_errors, run_all

_POLL_MS = 250
_FETCH_SECONDS = 1.0  # a bot that is slower is asked again, once its tickets count as abandoned


class Consumer:
    def __init__(self, queue: Any, engine: Engine, kind: Kind, tag: Callable[[], str]) -> None:
        self._queue, self._engine, self._lines, self._tag = queue, engine, lines_of(kind), tag
        self._name, self._inbox = secrets.token_hex(6), queue.pubsub()
        self.tickets = Tickets(queue, self._name, self._lines)
        self.trouble: str | None = None
        """Why it cannot serve, if its last attempt failed."""

    def serve(self, stop: threading.Event) -> None:
        try:
            while not stop.is_set():
                try:
                    self.tickets.tag = self._tag()
                    self._serve_some(self._lines, _POLL_MS)
                    self.trouble = None
                except StoreError as error:
                    self.tickets.let_go()
                    self.trouble = str(error)
                    self._inbox.reset()
                    stop.wait(protocol.BEAT_SECONDS)
        finally:
            stop.set()  # a worker with a dead consumer must not go on looking healthy

    def _serve_some(self, lines: Sequence[Line], wait_ms: int | None = None) -> None:
        with plain_errors():
            for line, tickets in sorted(self.tickets.take(lines, wait_ms).items()):
                self._serve_batch(line, tickets)

    def _serve_batch(self, line: Line, tickets: Sequence[Ticket]) -> None:
        bodies = self._fetch(tickets)
        replies = self._answer(line, {it: body for it in tickets if (body := bodies.get(it.id))})
        pipe = self._queue.pipeline(transaction=False)
        for ticket, reply in replies.items():
            body = reply.model_dump_json(exclude_defaults=True).encode()
            answer = protocol.ANSWERS + protocol.pack({ticket.id: body})
            pipe.publish(keys.inbox(ticket.bot), answer)
        # A bot that could not be reached may be back soon.
        self.tickets.finish(pipe, line, but={it.entry for it in tickets if it.id not in bodies})
        run_all(pipe)

    def _fetch(self, tickets: Sequence[Ticket]) -> dict[bytes, bytes]:
        """Each ticket's query, which is empty if its bot has given up on it."""
        if not self._inbox.subscribed:
            self._inbox.subscribe(keys.inbox(self._name))
            self._inbox.get_message(timeout=_FETCH_SECONDS)  # the confirmation
        by_bot = defaultdict(list)
        for ticket in tickets:
            by_bot[ticket.bot].append(ticket.id)
        expected = set()
        for bot, ids in by_bot.items():
            asking = protocol.WANTED + b" ".join([self._name.encode(), *ids])
            if self._queue.publish(keys.inbox(bot), asking):
                expected.update(ids)
        bodies: dict[bytes, bytes] = {}
        deadline = time.monotonic() + _FETCH_SECONDS
        while expected - bodies.keys():
            if (left := deadline - time.monotonic()) <= 0:
                self._inbox.reset()  # in case the fault is this subscription's
                break
            if (message := self._inbox.get_message(timeout=left)) and message["type"] == "message":
                bodies.update(protocol.unpack(message["data"]))
        return bodies

    def _answer(self, line: Line, bodies: Mapping[Ticket, bytes]) -> dict[Ticket, Reply]:
        replies: dict[Ticket, Reply] = {}
        queries: dict[Ticket, Query] = {}
        for ticket, body in bodies.items():
            try:
                queries[ticket] = protocol.decode(body)
            except ValidationError as error:
                replies[ticket] = Reply(error=f"The request was malformed. {describe(error)}")
        make_way = partial(self._serve_some, self._lines[:1]) if line.is_long else None
        answers = self._engine.answer([*queries.values()], urgent=True, make_way=make_way)
        return replies | dict(zip(queries, answers, strict=True))
