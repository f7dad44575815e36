"""Copying models to a file and from one. Each copy is verified before use."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from functools import partial
from pathlib import Path

from engine.errors import PrattleError
from engine.models import audience, keys, publishing
from engine.models.catalog import Catalog
from engine.models.records import KINDS, Kind, Model, Part
from engine.stores import Store, files
from engine.writers import verify, writer_of

Say = Callable[[str], None]


def export_model(catalog: Catalog, name: str, file: Path, *, replace: bool) -> Model:
    model = catalog.refresh().get(name)
    with files.writing(file, replace=replace) as store, _unchanged(catalog, model):
        _copy_models(catalog.store, {model.name: model}, Catalog(store), runnable=False)
    return model


def import_model(
    catalog: Catalog, file: Path, name: str | None, say: Say, *, replace: bool
) -> Model:
    """Takes data only: the TorchScript archive is made afresh from the weights."""
    with files.reading(file) as store:
        models = _all_models(Catalog(store))
        if len(models) != 1:
            raise PrattleError(f"{file} holds {len(models)} models. Use prattle restore.")
        (model,) = models.values()
        name = name or model.name
        if name in catalog.refresh().names() and not replace:
            raise PrattleError(f"There is already a model {name}. Add --replace, or give --name.")
        _bring_in(store, {name: model}, catalog, say, thorough=not files.is_sealed(file))
    return catalog.get(name)


def back_up(catalog: Catalog, file: Path, *, replace: bool) -> list[str]:
    """Write every model, the default, and all that is kept for servers. Returns the names."""
    models = _all_models(catalog)
    with files.writing(file, replace=replace) as store, _unchanged(catalog, *models.values()):
        _copy_models(catalog.store, models, target := Catalog(store), runnable=False)
        _copy_the_rest(catalog, target, replace=True)
    return list(models)


def restore(catalog: Catalog, file: Path, say: Say, *, replace: bool) -> list[str]:
    """Add a backup to the store. What the file does not mention stays."""
    with files.reading(file) as store:
        models = _all_models(source := Catalog(store))
        clashes = sorted(models.keys() & set(catalog.refresh().names()))
        if any(catalog.store.size(key) for key in _server_keys(store)):
            clashes.append("a server's settings or votes")
        if clashes and not replace:
            raise PrattleError(f"The store already has {', '.join(clashes)}. Add --replace.")
        is_new = all(model.demo for model in catalog.models()) and not catalog.default
        _bring_in(store, models, catalog, say, thorough=not files.is_sealed(file))
        _copy_the_rest(source, catalog, replace=replace or is_new)
    return list(models)


def _all_models(catalog: Catalog) -> dict[str, Model]:
    return {name: catalog.get(name) for name in catalog.refresh().names()}


@contextmanager
def _unchanged(catalog: Catalog, *models: Model) -> Iterator[None]:
    """A model that is replaced while it is read loses its keys, and would be taken for damaged."""
    try:
        yield
    finally:
        for model in models:
            if catalog.refresh().find(model.name) != model:
                raise PrattleError(f"{model.name} changed while it was copied. Try again.")


def _bring_in(
    source: Store, models: Mapping[str, Model], target: Catalog, say: Say, *, thorough: bool
) -> None:
    had = {model.name: model for model in target.refresh().models() if model.name in models}
    for name, old in had.items():
        publishing.check_left_out(old, *models[name].parts.values())
    _copy_models(source, models, target, thorough=thorough)
    for name, old in had.items():
        now, wanted = target.get(name), models[name]
        expected = wanted.servers if wanted.private else wanted.servers or "all"
        if now.private and not wanted.private:
            say(f"{name} stays private. Training it with --public changes that.")
        if (now.private or now.servers is not None) and (
            remark := audience.remark(now, old.servers, expected)
        ):
            say(remark)


def _copy_models(
    source: Store,
    models: Mapping[str, Model],
    target: Catalog,
    *,
    runnable: bool = True,
    thorough: bool = False,
) -> None:
    """Copy each model to the name that it is listed under. None is published until all are in."""
    for model in models.values():
        for part in model.parts.values():
            verify(source, part, thorough=thorough)
    with ExitStack() as drafts:
        copies: dict[str, dict[Kind, Part | None]] = {name: dict.fromkeys(KINDS) for name in models}
        for name, model in models.items():
            for kind, part in model.parts.items():
                version = drafts.enter_context(publishing.draft(target, name))
                for key in source.keys(part.version.prefix):
                    if (table := key.removeprefix(part.version.prefix)) != keys.ARCHIVE:
                        target.store.fill(version.key(table), source.scan(key))
                copies[name][kind] = copy = part.but(version=version)
                verify(target.store, copy)
                if runnable:
                    writer_of(kind).compile(target.store, copy)
        # The oldest model is the default, so they keep their order, after those that are there.
        for name in sorted(models, key=lambda name: models[name].created):
            terms = partial(audience.copied, source=models[name])
            publishing.publish(target, name, copies[name], terms)


def _copy_the_rest(source: Catalog, target: Catalog, *, replace: bool) -> None:
    """Settings are laid over those that are there, so that a hidden voice stays hidden."""
    if source.default and replace:
        target.set_default(source.default)
    rosters = [key for key in source.store.keys(keys.ALL_BOTS) if not target.store.size(key)]
    for key in [*_server_keys(source.store), *rosters]:
        if not key.endswith(keys.SETTINGS_ENDING):
            target.store.delete([key])
        target.store.fill(key, source.store.scan(key))


def _server_keys(store: Store) -> list[str]:
    """Settings and votes. Ballots stay behind, since they must be gone within a day."""
    endings = (keys.SETTINGS_ENDING, *map(keys.votes_ending, Catalog(store).refresh().names()))
    return [key for key in store.keys(keys.ALL_SERVERS) if key.endswith(endings)]
