"""Giving a model another name. Its keys move in the same step as its record, so none is copied."""

from collections.abc import Iterator, Mapping
from contextlib import ExitStack
from functools import partial

from engine.errors import PrattleError
from engine.models import keys
from engine.models.catalog import DEFAULT, MODEL, Catalog, parse, serialise
from engine.models.publishing import draft, end_lease, vote_keys
from engine.models.records import Kind, Model, Version
from engine.stores.base import Fields, Store


def rename(catalog: Catalog, old: str, new: str) -> str:
    """Returns the old name as it was stored. With the same name, it gathers the model's keys."""
    model = catalog.refresh().get(old)
    with ExitStack() as drafts:
        versions = {kind: drafts.enter_context(draft(catalog, new)) for kind in model.parts}
        moves = [(a, b) for a, b in _moves(catalog.store, model, new, versions) if a != b]
        catalog.change(partial(_switch, model, new, versions), moves)
    return model.name


def _moves(
    store: Store, model: Model, new: str, versions: Mapping[Kind, Version]
) -> Iterator[tuple[str, str]]:
    for kind, part in model.parts.items():
        for key in store.keys(part.version.prefix):
            yield key, versions[kind].key(key.removeprefix(part.version.prefix))
    for key in vote_keys(store, model.name):
        yield key, key.removesuffix(keys.votes_ending(model.name)) + keys.votes_ending(new)


def _switch(model: Model, new: str, versions: Mapping[Kind, Version], fields: Fields) -> None:
    if MODEL + new in fields and new != model.name:
        raise PrattleError(f"There is already a model {new}. Remove it, or choose another name.")
    stored = fields.pop(MODEL + model.name, None)
    if not stored or parse(model.name, stored) != model:
        raise PrattleError(f"{model.name} changed meanwhile. Try again.")
    parts = {}
    for kind, version in versions.items():
        end_lease(fields, version)
        parts[str(kind)] = model.parts[kind].but(version=version)
    fields[MODEL + new] = serialise(model.but(name=new, **parts))
    if fields.get(DEFAULT) == model.name.encode():
        fields[DEFAULT] = new.encode()
