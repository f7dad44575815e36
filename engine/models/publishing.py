"""Adding and removing parts so that a reader sees the old model or the new one, whole.

A model's key is kept while the catalog points to its version, or holds a lease on it. A writer
keeps renewing its lease, so what a killed one leaves is soon reclaimed.
"""

import secrets
import threading
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress

from engine.errors import PrattleError, StoreError
from engine.models import keys
from engine.models.catalog import DEFAULT, MODEL, Catalog, parse, serialise
from engine.models.names import check_name
from engine.models.records import KINDS, Kind, Model, Part, Version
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
        return any(version.nonce.encode() in fields[f] for f in fields if f.startswith(MODEL))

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
    terms: Callable[[Model, Model], Model] = lambda _old, new: new,
    created: float | None = None,
) -> Model:
    """Point the model at parts written in open drafts. It keeps whatever is not mentioned.

    `terms` is given the model before and after, and settles who may hear it. With `created`, the
    parts are for the model that was made then, whatever it is called by now.
    """

    def switch(fields: Fields) -> Model:
        old = _target(fields, name, created)
        new = old.but(**_in_place_of(old, parts))
        for kind in KINDS:
            before, after = old.parts.get(kind), new.parts.get(kind)
            if after and after is not before:
                end_lease(fields, after.version)
            if before and after is not before:
                fields[UNUSED + before.version.prefix] = _NOW
        fields[MODEL + old.name] = serialise(model := terms(old, new))
        return model

    return catalog.change(switch)


def _target(fields: Fields, name: str, created: float | None) -> Model:
    if created is None:
        stored = fields.get(MODEL + name)
        return parse(name, stored) if stored else Model(name=name, created=time.time())
    for field in (MODEL + name, *fields):
        with suppress(PrattleError):
            if field.startswith(MODEL) and field in fields:
                model = parse(field.removeprefix(MODEL), fields[field])
                if model.created == created:
                    return model
    raise PrattleError(f"{name} was removed while it was trained.")


def _in_place_of(old: Model, parts: Mapping[Kind, Part | None]) -> dict[str, Part | None]:
    """No part may hold the words of someone who has been left out of another."""
    check_left_out(old, *filter(None, parts.values()))
    without = {person for part in parts.values() if part for person in part.origin.without}
    stale = {str(k): None for k, part in old.parts.items() if without - {*part.origin.without}}
    return stale | {str(kind): part for kind, part in parts.items()}


def check_left_out(model: Model, *parts: Part) -> None:
    if any(model.without - {*part.origin.without} for part in parts):
        raise PrattleError(
            f"That would bring back someone who was left out of {model.name}.",
            f"If they agree, run prattle remove {model.name} first.",
        )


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
    catalog.store.purge()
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
