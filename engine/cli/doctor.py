"""A check of everything that a bot needs, with the cure for each thing that is wrong."""

from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass
from enum import StrEnum

from engine.errors import PrattleError
from engine.models import keys
from engine.models.catalog import NO_MODEL, Catalog
from engine.models.records import KINDS, Model
from engine.requests import Generator, Request
from engine.service import Engine
from engine.serving import protocol
from engine.serving.lines import lines_of
from engine.settings import Settings
from engine.stores import Store, open_store
from engine.stores.redis import RedisStore
from engine.writers import verify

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
        if isinstance(store, RedisStore):
            yield from _redis(store)
        if not catalog.names():
            yield Finding(Verdict.FAULT, "models", " ".join(NO_MODEL))
        engine = Engine(store, settings.cache_mb)
        for _, model, line in catalog.listing():
            fault = _fault(engine, store, model) if model else line
            yield Finding(Verdict.FAULT if fault else Verdict.OK, "models", fault or line)


def _fault(engine: Engine, store: Store, model: Model) -> str:
    try:
        for part in model.parts.values():
            verify(store, part)
        for generator in Generator:
            if generator.kind in model.parts:
                engine.ask(Request(generator=generator, model=model.name))
    except PrattleError as error:
        return str(error)
    return ""


def _redis(store: RedisStore) -> Iterator[Finding]:
    if not (info := store.info()):
        yield Finding(Verdict.WARNING, "store", "Redis refuses INFO, so its set-up is unchecked.")
        return
    if tuple(map(int, str(info["redis_version"]).split("."))) < _OLDEST_REDIS:
        yield Finding(Verdict.FAULT, "store", "This Redis is too old. Upgrade to 6.2 or later.")
    if store.evicts():
        yield Finding(
            Verdict.FAULT, "store", "Redis may evict tables. Set maxmemory-policy noeviction."
        )
    if 0 < _NEARLY_FULL * info.get("maxmemory", 0) < info["used_memory"]:
        yield Finding(Verdict.WARNING, "store", "Redis is nearly full. Raise its maxmemory.")
    if not info["aof_enabled"]:
        yield Finding(
            Verdict.WARNING, "store", "A crash would lose new models. Set appendonly yes."
        )


def _queue(settings: Settings) -> Iterator[Finding]:
    if settings.queue is None:
        yield Finding(Verdict.OK, "workers", "None are needed without Redis.")
        return
    queue = RedisStore(settings.queue.get_secret_value())
    with closing(queue), closing(open_store(settings)) as store:
        tag = protocol.queue_tag(store, queue)
        if queue.command("EXISTS", keys.heartbeat(tag)):
            streams = [keys.stream(line.name, tag) for kind in KINDS for line in lines_of(kind)]
            waiting = sum(queue.command("XLEN", stream) for stream in streams)
            yield Finding(Verdict.OK, "workers", f"Running, with {waiting} requests waiting.")
        else:
            yield Finding(
                Verdict.FAULT, "workers", "None is running. Start one with prattle worker."
            )
