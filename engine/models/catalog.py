"""The catalog: one small hash that says which models exist and which versions are theirs."""

import json
from collections.abc import Callable
from functools import lru_cache
from typing import TypeVar

from pydantic import ValidationError

from engine.errors import DamageError, PrattleError
from engine.models import keys
from engine.models.records import FORMAT, Kind, Model
from engine.stores.base import REVISION, Fields, Store

MODEL, DEFAULT = "model:", "default"
NO_MODEL = "There is no model yet. Make one with prattle train or prattle demo."
_Result = TypeVar("_Result")


class Catalog:
    """A copy of the catalog, which `refresh` brings up to date."""

    def __init__(self, store: Store) -> None:
        self.store = store
        self.fields: Fields = {}

    def refresh(self) -> "Catalog":
        if self.store.get(keys.CATALOG, REVISION) != self.fields.get(REVISION):
            self.fields = self.store.read(keys.CATALOG)
        return self

    def change(self, edit: Callable[[Fields], _Result]) -> _Result:
        result = self.store.change(keys.CATALOG, edit)
        self.refresh()
        return result

    def names(self) -> list[str]:
        return sorted(field.removeprefix(MODEL) for field in self.fields if field.startswith(MODEL))

    def spelling(self, name: str) -> str:
        """The stored name that `name` means. Phones capitalise, so case is forgiven."""
        if MODEL + name in self.fields:
            return name
        names = self.names()
        for known in names:
            if known.casefold() == name.casefold():
                return known
        known = (
            f"There are: {', '.join(names[:20])}." if names else "Run prattle train to make one."
        )
        raise PrattleError(f"There is no model of that name. {known}")

    def get(self, name: str) -> Model:
        name = self.spelling(name)
        return parse(name, self.fields[MODEL + name])

    def find(self, name: str) -> Model | None:
        """The model of exactly this name, if there is one."""
        return self.get(name) if MODEL + name in self.fields else None

    def models(self) -> list[Model]:
        """The readable models, in the order in which they stand in as the default."""
        models = []
        for name in self.names():
            try:
                models.append(self.get(name))
            except PrattleError:
                continue  # asking for it by name gives the cause
        chosen = self.default
        return sorted(models, key=lambda model: (model.name != chosen, model.demo, model.created))

    @property
    def default(self) -> str:
        """The name that was chosen with `prattle default`, if any."""
        return self.fields.get(DEFAULT, b"").decode()

    def choose(self, kind: Kind | None, name: str | None, preferred: str | None = None) -> Model:
        """The named model, else the first default that has the part. `preferred` is a server's."""
        line = [self.get(name)] if name else self.models()
        for model in sorted(line, key=lambda model: model.name != preferred):
            if kind is None or kind in model.parts:
                return model
        if not line:
            raise PrattleError(NO_MODEL)
        subject = f"{line[0].name} has no" if name else "No model has a trained"
        raise PrattleError(f"{subject} {kind} part yet. Add it with prattle train --only {kind}.")

    def listing(self, preferred: str | None = None) -> list[tuple[str, Model | None, str]]:
        """Every name, with its model if that can be read, and a line about it."""
        default = self.choose(None, None, preferred) if self.models() else None
        lines: list[tuple[str, Model | None, str]] = []
        for name in self.names():
            try:
                model = self.get(name)
                title = f"{name} (default)" if model == default else name
                lines.append((name, model, f"{title}: {'; '.join(map(str, model.parts.values()))}"))
            except PrattleError as error:
                lines.append((name, None, str(error)))
        return lines

    def set_default(self, name: str) -> str:
        name = self.refresh().spelling(name)
        self.change(lambda fields: fields.update({DEFAULT: name.encode()}))
        return name


@lru_cache(maxsize=4096)
def parse(name: str, stored: bytes) -> Model:
    try:
        if json.loads(stored)["format"] > FORMAT:
            raise PrattleError(f"{name} is in the format of a later Prattle. Upgrade to use it.")
        return Model.model_validate_json(stored)
    except (ValidationError, ValueError, LookupError, TypeError):
        raise DamageError("its record cannot be read").named(name) from None
