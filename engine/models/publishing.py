"""Adding and removing parts so that a reader sees the old model or the new one, whole.

Keys that no model points to are listed in the catalog with a time after which anyone may delete
them. A writer keeps pushing that time back, so what a killed one leaves is soon reclaimed.
"""

import secrets
import threading
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress

from engine.errors import PrattleError, StoreError
from engine.models.catalog import DEFAULT, MODEL, Catalog, Fields, parse
from engine.models.records import Kind, Model, Part, Version, check_name

LOOSE = "loose:"
LEASE_SECONDS = 60.0
_VERSIONS = "versions"
_NOW = b"0"


@contextmanager
def draft(catalog: Catalog, name: str) -> Iterator[Version]:
    """A new version to write into. Unless it is published inside the block, it is deleted."""
    check_name(name)
    reclaim(catalog)

    def begin(fields: Fields) -> Version:
        number = int(fields.get(_VERSIONS, b"0")) + 1
        version = Version(name=name, number=number, nonce=secrets.token_hex(4))
        fields.update({_VERSIONS: b"%d" % number, LOOSE + version.prefix: _lease()})
        return version

    def renew(fields: Fields) -> None:
        if fields.get(loose, _NOW) != _NOW:
            fields[loose] = _lease()

    def is_published(fields: Fields) -> bool:
        return version.nonce.encode() in fields.get(MODEL + name, b"")

    def give_up(fields: Fields) -> None:
        if not is_published(fields):
            fields[loose] = _NOW

    def keep_alive() -> None:
        while not finished.wait(LEASE_SECONDS / 6):
            with suppress(StoreError):  # the writer meets the same error, and reports it
                catalog.change(renew)

    version = catalog.change(begin)
    loose, finished = LOOSE + version.prefix, threading.Event()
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


def publish(catalog: Catalog, name: str, parts: Mapping[Kind, Part | None]) -> Model:
    """Point the model at parts written in open drafts. It keeps a part that is not mentioned."""

    def switch(fields: Fields) -> Model:
        stored = fields.get(MODEL + name)
        old = parse(name, stored) if stored else Model(name=name, created=time.time())
        for kind, part in parts.items():
            if part and fields.pop(LOOSE + part.version.prefix, _NOW) == _NOW:
                raise PrattleError(
                    "The store lost the new version while it was written. Try again."
                )
            if kind in old.parts:
                fields[LOOSE + old.parts[kind].version.prefix] = _NOW
        model = old.model_copy(update={str(kind): part for kind, part in parts.items()})
        fields[MODEL + name] = model.model_dump_json().encode()
        return model

    return catalog.change(switch)


def remove(catalog: Catalog, name: str) -> str:
    """Delete a model, even one that cannot be read. Returns its name as it was stored."""
    name = catalog.refresh().spelling(name)
    keys = catalog.store.keys(f"prattle:model:{name}:")
    prefixes = {":".join(key.split(":")[:4]) + ":" for key in keys}

    def forget(fields: Fields) -> None:
        fields.pop(MODEL + name, None)
        if fields.get(DEFAULT) == name.encode():
            del fields[DEFAULT]
        fields.update({LOOSE + prefix: _NOW for prefix in prefixes})

    catalog.change(forget)
    reclaim(catalog)
    return name


def reclaim(catalog: Catalog) -> None:
    """Delete replaced and abandoned versions."""

    def overdue(fields: Fields) -> list[str]:
        return [f for f, due in fields.items() if f.startswith(LOOSE) and float(due) < time.time()]

    def condemn(fields: Fields) -> list[str]:
        """Mark them first, so that a writer that was only asleep can no longer publish."""
        fields.update(dict.fromkeys(due := overdue(fields), _NOW))
        return due

    if overdue(catalog.refresh().fields):
        condemned = catalog.change(condemn)
        for field in condemned:
            catalog.store.drop(field.removeprefix(LOOSE))
        catalog.change(lambda fields: [fields.pop(field, None) for field in condemned])


def _lease() -> bytes:
    return b"%.1f" % (time.time() + LEASE_SECONDS)
