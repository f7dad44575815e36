"""Copying models to a file and from one. Each copy is verified before use."""

from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from pathlib import Path

from engine.errors import PrattleError
from engine.models import keys, publishing
from engine.models.catalog import Catalog
from engine.models.records import KINDS, Kind, Model, Part
from engine.stores import Store, files
from engine.writers import verify, writer_of


def export_model(catalog: Catalog, name: str, file: Path, *, replace: bool) -> Model:
    model = catalog.refresh().get(name)
    with files.writing(file, replace=replace) as store, _unchanged(catalog, model):
        _copy_models(catalog.store, {model.name: model}, Catalog(store), runnable=False)
    return model


def import_model(catalog: Catalog, file: Path, name: str | None, *, replace: bool) -> Model:
    """Takes data only: the TorchScript archive is made afresh from the weights."""
    with files.reading(file) as store:
        models = _all_models(Catalog(store))
        if len(models) != 1:
            raise PrattleError(f"{file} holds {len(models)} models. Use prattle restore.")
        (model,) = models.values()
        name = name or model.name
        if name in catalog.refresh().names() and not replace:
            raise PrattleError(f"There is already a model {name}. Add --replace, or give --name.")
        _copy_models(store, {name: model}, catalog, thorough=not files.is_sealed(file))
    return catalog.get(name)


def back_up(catalog: Catalog, file: Path, *, replace: bool) -> list[str]:
    """Write every model, the default, and all that is kept for servers. Returns the names."""
    models = _all_models(catalog)
    with files.writing(file, replace=replace) as store, _unchanged(catalog, *models.values()):
        _copy_models(catalog.store, models, target := Catalog(store), runnable=False)
        _copy_the_rest(catalog, target)
    return list(models)


def restore(catalog: Catalog, file: Path, *, replace: bool) -> list[str]:
    """Add a backup to the store. What the file does not mention stays."""
    with files.reading(file) as store:
        models = _all_models(source := Catalog(store))
        clashes = sorted(models.keys() & set(catalog.refresh().names()))
        if any(catalog.store.size(key) for key in _server_keys(store)):
            clashes.append("a server's settings or votes")
        if clashes and not replace:
            raise PrattleError(f"The store already has {', '.join(clashes)}. Add --replace.")
        _copy_models(store, models, catalog, thorough=not files.is_sealed(file))
        _copy_the_rest(source, catalog)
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
                        _copy_hash(source, key, target.store, version.key(table))
                copies[name][kind] = copy = part.model_copy(update={"version": version})
                verify(target.store, copy)
                if runnable:
                    writer_of(kind).compile(target.store, copy)
        for name, parts in copies.items():
            publishing.publish(target, name, parts, models[name].servers, models[name].created)


def _copy_the_rest(source: Catalog, target: Catalog) -> None:
    if source.default:
        target.set_default(source.default)
    for key in [*_server_keys(source.store), *source.store.keys(keys.ALL_BOTS)]:
        target.store.delete([key])
        _copy_hash(source.store, key, target.store, key)


def _server_keys(store: Store) -> list[str]:
    """Settings and votes. Ballots stay behind, since they must be gone within a day."""
    endings = (keys.SETTINGS_ENDING, *map(keys.votes_ending, Catalog(store).refresh().names()))
    return [key for key in store.keys(keys.ALL_SERVERS) if key.endswith(endings)]


def _copy_hash(source: Store, key: str, target: Store, new_key: str) -> None:
    target.put_all((new_key, pairs) for pairs in source.scan(key))
