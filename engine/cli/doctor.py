"""A check of everything that a bot needs, with the cure for each thing that is wrong."""

from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass
from enum import StrEnum
from typing import Any

from engine.errors import PrattleError
from engine.models.catalog import NO_MODEL, Catalog
from engine.requests import Generator, Request
from engine.service import Engine
from engine.serving import protocol
from engine.settings import Settings
from engine.stores import open_store
from engine.stores.connections import connect, plain_errors

_NEARLY_FULL = 0.85
_OLDEST_REDIS = (6, 2)


class Verdict(StrEnum):
    OK = "ok"
    WARNING = "warning"
    FAULT = "fault"


@dataclass(frozen=True)
class Finding:
    verdict: Verdict
    subject: str
    detail: str


def examine() -> Iterator[Finding]:
    try:
        settings = Settings.load()
    except PrattleError as error:
        yield Finding(Verdict.FAULT, "settings", str(error))
        return
    if settings.discord_token:
        yield Finding(Verdict.OK, "settings", "DISCORD_TOKEN is set.")
    else:
        yield Finding(Verdict.WARNING, "settings", "Set DISCORD_TOKEN in .env to run the bot.")
    for subject, check in (("store", _store), ("queue", _queue)):
        try:
            yield from check(settings)
        except PrattleError as error:
            yield Finding(Verdict.FAULT, subject, str(error))


def _store(settings: Settings) -> Iterator[Finding]:
    with closing(open_store(settings)) as store:
        catalog = Catalog(store).refresh()
        yield Finding(Verdict.OK, "store", store.location)
        if settings.redis_url:
            yield from _redis_store(_info(settings.redis_url.get_secret_value()))
        if not catalog.names():
            yield Finding(Verdict.FAULT, "models", NO_MODEL)
        engine = Engine(store, settings.cache_mb)
        for name, model, line in catalog.listing():
            generators = [g for g in Generator if model and g.kind in model.parts]
            trials = engine.answer([Request(generator=g, model=name) for g in generators])
            error = next((trial.error for trial in trials if trial.error), "") if model else line
            yield Finding(Verdict.FAULT if error else Verdict.OK, "models", error or line)


def _redis_store(info: dict[str, Any]) -> Iterator[Finding]:
    limit = info.get("maxmemory", 0)
    if tuple(map(int, str(info["redis_version"]).split("."))) < _OLDEST_REDIS:
        yield Finding(Verdict.FAULT, "store", "This Redis is too old. Upgrade to 6.2 or later.")
    if limit and info["maxmemory_policy"] != "noeviction":
        yield Finding(
            Verdict.FAULT, "store", "Redis may evict tables. Set maxmemory-policy noeviction."
        )
    if 0 < _NEARLY_FULL * limit < info["used_memory"]:
        yield Finding(Verdict.WARNING, "store", "Redis is nearly full. Raise its maxmemory.")
    if not info["aof_enabled"]:
        yield Finding(
            Verdict.WARNING, "store", "A crash would lose new models. Set appendonly yes."
        )


def _queue(settings: Settings) -> Iterator[Finding]:
    if settings.queue is None:
        yield Finding(Verdict.OK, "workers", "None are needed without Redis.")
        return
    url = settings.queue.get_secret_value()
    if _info(url)["aof_enabled"] or settings.queue == settings.redis_url:
        cure = "Point PRATTLE_QUEUE_URL at a second Redis that has no persistence."
        yield Finding(Verdict.WARNING, "queue", f"Waiting seeds could be saved to disk. {cure}")
    with closing(connect(url)) as queue, plain_errors():
        if queue.exists(protocol.HEARTBEAT):
            waiting = sum(map(queue.xlen, protocol.STREAMS.values()))
            yield Finding(Verdict.OK, "workers", f"Running, with {waiting} requests waiting.")
        else:
            yield Finding(
                Verdict.FAULT, "workers", "None is running. Start one with prattle worker."
            )


def _info(url: str) -> dict[str, Any]:
    with closing(connect(url)) as server, plain_errors():
        return dict(server.info())
