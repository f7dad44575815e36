"""Moving a model in one file, which is an embedded store that holds that model alone."""

import tempfile
from contextlib import ExitStack, closing
from pathlib import Path

from engine.errors import DamageError, PrattleError, StoreError
from engine.models.catalog import Catalog
from engine.models.keys import ARCHIVE
from engine.models.publishing import draft, publish
from engine.models.records import KINDS, Kind, Model, Part
from engine.stores import Store
from engine.stores.sqlite import SqliteStore
from engine.writers import writer_of


def export_model(catalog: Catalog, name: str, file: Path, *, replace: bool) -> Model:
    model = catalog.refresh().get(name)
    if file.exists() and not replace:
        raise PrattleError(f"{file} exists. Choose another name, or add --replace.")
    if not file.parent.is_dir():
        raise PrattleError(f"There is no folder {file.parent}.")
    with tempfile.TemporaryDirectory(dir=file.parent) as folder:
        with closing(SqliteStore(partial := Path(folder, file.name))) as target:
            _copy(catalog.store, model, Catalog(target), model.name, runnable=False)
        if catalog.refresh().find(model.name) != model:
            raise PrattleError(f"{model.name} changed while it was exported. Try again.")
        partial.replace(file)
    return model


def import_model(catalog: Catalog, file: Path, name: str | None, *, replace: bool) -> Model:
    """Takes data only: the TorchScript archive is made afresh from the weights."""
    file.stat()  # a missing file gets the system's own message
    try:
        source = Catalog(SqliteStore(file, read_only=True)).refresh()
        (stored_name,) = source.names()
    except (StoreError, ValueError):
        raise PrattleError(f"{file} is damaged, or was not made by prattle export.") from None
    with closing(source.store):
        model = source.get(stored_name)
        name = name or model.name
        if name in catalog.refresh().names() and not replace:
            raise PrattleError(f"There is already a model {name}. Add --replace, or give --name.")
        return _copy(source.store, model, catalog, name, runnable=True)


def _copy(source: Store, model: Model, target: Catalog, name: str, *, runnable: bool) -> Model:
    parts: dict[Kind, Part | None] = dict.fromkeys(KINDS)
    with ExitStack() as drafts:
        for kind, part in model.parts.items():
            version = drafts.enter_context(draft(target, name))
            for key in source.keys(part.version.prefix):
                if (table := key.removeprefix(part.version.prefix)) != ARCHIVE:
                    target.store.put_all((version.key(table), pairs) for pairs in source.scan(key))
            parts[kind] = copied = part.model_copy(update={"version": version})
            try:
                writer_of(kind).verify(target.store, copied)
            except DamageError as error:
                raise error.named(model.name) from None
            if runnable:
                writer_of(kind).compile(target.store, copied)
        return publish(target, name, parts)
