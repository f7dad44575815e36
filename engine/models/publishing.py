"""Adding and removing parts so that a reader sees the old model or the new one, whole.

A model's key is kept while the catalog points to its version, or holds a lease on it. A writer
keeps renewing its lease, so what a killed one leaves is soon reclaimed.
"""

import secrets
import threading
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress

from engine.errors import PrattleError, StoreError
from engine.models import keys
from engine.models.catalog import DEFAULT, MODEL, Catalog, parse, serialise
from engine.models.names import check_name
from engine.models.records import Kind, Model, Part, ServerLimit, Version
from engine.stores import Store
from engine.stores.base import Fields

UNUSED = "loose:"  # before a prefix; the value is when its lease ends
LEASE_SECONDS = 60.0
_VERSIONS = "versions"
_NOW = b"0"


@contextmanager
def draft(catalog: Catalog, name: str) -> Iterator[Version]:
    """A new version to write into. Unless it is published inside the block, it is deleted."""
    check_name(name)
    if catalog.store.evicts():
        raise PrattleError(
            "This Redis deletes keys when it is full, which would ruin models. "
            "Set its maxmemory-policy to noeviction."
        )
    seen = reclaim(catalog)

    def begin(fields: Fields) -> Version:
        number = int(fields.get(_VERSIONS, b"0")) + 1
        while any(key.startswith(keys.version(name, number)) for key in seen):
            number += 1  # the count was lost with the catalog
        version = Version(name=name, number=number, nonce=secrets.token_hex(4))
        fields.update({_VERSIONS: b"%d" % number, UNUSED + version.prefix: _lease()})
        return version

    def renew(fields: Fields) -> None:
        if fields.get(lease, _NOW) != _NOW:
            fields[lease] = _lease()

    def is_published(fields: Fields) -> bool:
        return version.nonce.encode() in fields.get(MODEL + name, b"")

    def give_up(fields: Fields) -> None:
        if not is_published(fields):
            fields[lease] = _NOW

    def keep_alive() -> None:
        while not finished.wait(LEASE_SECONDS / 6):
            with suppress(StoreError):  # the writer meets the same error, and reports it
                catalog.change(renew)

    version = catalog.change(begin)
    lease, finished = UNUSED + version.prefix, threading.Event()
    threading.Thread(target=keep_alive, daemon=True).start()
    try:
        yield version
    finally:
        finished.set()
        with suppress(StoreError):  # the lease runs out instead
            try:
                catalog.change(give_up)
            except StoreError:  # a full disk has no room to record it until the keys are gone
                if not is_published(catalog.refresh().fields):
                    catalog.store.drop(version.prefix)
                    catalog.change(give_up)
            reclaim(catalog)


def publish(
    catalog: Catalog,
    name: str,
    parts: Mapping[Kind, Part | None],
    servers: ServerLimit | None = None,
    created: float | None = None,
) -> Model:
    """Point the model at parts written in open drafts. It keeps whatever is not mentioned."""

    def switch(fields: Fields) -> Model:
        stored = fields.get(MODEL + name)
        old = parse(name, stored) if stored else Model(name=name, created=created or time.time())
        for kind, part in parts.items():
            if part:
                end_lease(fields, part.version)
            if kind in old.parts:
                fields[UNUSED + old.parts[kind].version.prefix] = _NOW
        model = old.model_copy(update={str(kind): part for kind, part in parts.items()})
        if servers is not None:
            model = model.model_copy(update={"servers": servers})
        fields[MODEL + name] = serialise(model)
        return model

    return catalog.change(switch)


def end_lease(fields: Fields, version: Version) -> None:
    """For the edit that points the catalog to a draft."""
    if fields.pop(UNUSED + version.prefix, _NOW) == _NOW:
        raise PrattleError("The store lost the new version while it was written. Try again.")


def remove(catalog: Catalog, name: str) -> str:
    """Delete a model, even an unreadable one, and its votes. Returns its name as it was stored."""
    name = catalog.refresh().spelling(name)

    def forget(fields: Fields) -> None:
        fields.pop(MODEL + name, None)
        if fields.get(DEFAULT) == name.encode():
            del fields[DEFAULT]
        fields[UNUSED + keys.model(name)] = _NOW  # so that others finish this, if it is killed

    catalog.change(forget)
    catalog.store.delete(vote_keys(catalog.store, name))
    reclaim(catalog)
    return name


def vote_keys(store: Store, name: str) -> list[str]:
    return [key for key in store.keys(keys.ALL_SERVERS) if key.endswith(keys.votes_ending(name))]


def overdue(fields: Fields) -> list[str]:
    """The leases that have run out."""
    return [f for f, due in fields.items() if f.startswith(UNUSED) and float(due) < time.time()]


def reclaim(catalog: Catalog) -> list[str]:
    """Delete the keys of replaced, abandoned and orphaned versions, and return them."""

    def condemn(fields: Fields) -> list[str]:
        """Mark them first, so that a writer that was only asleep can no longer publish."""
        fields.update(dict.fromkeys(due := overdue(fields), _NOW))
        return due

    # Listed before the catalog is read: a writer takes its lease before it writes any key.
    listed = catalog.store.keys(keys.ALL_MODELS)
    condemned = catalog.change(condemn) if overdue(catalog.refresh().fields) else []
    kept = tuple(_in_use(catalog))
    catalog.store.delete(unused := [key for key in listed if not key.startswith(kept)])
    if condemned:
        catalog.change(lambda fields: [fields.pop(field, None) for field in condemned])
    return unused


def _in_use(catalog: Catalog) -> Iterator[str]:
    for field, due in catalog.fields.items():
        if field.startswith(UNUSED) and due != _NOW:
            yield field.removeprefix(UNUSED)
    for name in catalog.names():
        try:
            yield from [part.version.prefix for part in catalog.get(name).parts.values()]
        except PrattleError:  # damaged, or a later Prattle's: any of its keys may matter
            yield keys.model(name)


def _lease() -> bytes:
    return b"%.1f" % (time.time() + LEASE_SECONDS)
