"""The catalog: one small hash that says which models exist and which versions are theirs."""

import json
from collections.abc import Callable, Collection
from contextlib import suppress
from functools import lru_cache
from typing import TypeVar

from pydantic import ValidationError

from engine.errors import DamageError, PrattleError, UnknownNameError, did_you_mean
from engine.models import audience, keys
from engine.models.records import FORMAT, Access, Kind, Model, ServerLimit, Speaker
from engine.stores.base import REVISION, Fields, Moves, Store
from engine.text.contacts import first_contact

MODEL, DEFAULT = "model:", "default"
NO_MODEL = "There is no model yet.", "Make one with prattle train or prattle demo."
_Result = TypeVar("_Result")


class Catalog:
    """A copy of the catalog, which `refresh` brings up to date."""

    def __init__(self, store: Store) -> None:
        self.store = store
        self.fields: Fields = {}
        self._server: int | None = None
        self._access = Access.HOST
        self._hidden: Collection[str] = ()

    def refresh(self) -> "Catalog":
        if self.store.get(keys.CATALOG, REVISION) != self.fields.get(REVISION):
            self.fields = self.store.read(keys.CATALOG)
        return self

    def change(self, edit: Callable[[Fields], _Result], moves: Moves = ()) -> _Result:
        result = self.store.change(keys.CATALOG, edit, moves)
        self.refresh()
        return result

    def seen_from(
        self, server: int | None, access: Access, hidden: Collection[str] = ()
    ) -> "Catalog":
        """The same catalog, in which the voices that may not be used there do not exist."""
        seen = Catalog(self.store)
        seen.fields, seen._server, seen._access, seen._hidden = self.fields, server, access, hidden
        return seen

    def speakers(self, model: Model) -> list[Speaker]:
        """An earlier release left some phone numbers in names."""
        shown = [it for it in model.speakers if hiding_name(model, it) not in self._hidden]
        if self._access is Access.HOST:
            return shown
        return [it for it in shown if first_contact(it.name) is None]

    def names(self) -> list[str]:
        stored = (field.removeprefix(MODEL) for field in self.fields if field.startswith(MODEL))
        return sorted(filter(self._has, stored))

    def meant(self, name: str) -> str | None:
        """Phones capitalise, so case is forgiven."""
        if self._has(name):
            return name
        return next((known for known in self.names() if known.casefold() == name.casefold()), None)

    def spelling(self, name: str) -> str:
        """The stored name that `name` means, or else an error that says what there is."""
        if known := self.meant(name):
            return known
        if not (names := self.names()):
            raise UnknownNameError("There is no model of that name.", NO_MODEL[1])
        listed = did_you_mean(name, names) or f" There are: {', '.join(names[:20])}."
        raise UnknownNameError(f"There is no model of that name.{listed}")

    def _has(self, name: str) -> bool:
        if (stored := self.fields.get(MODEL + name)) is None or name in self._hidden:
            return False
        if self._access is Access.HOST:
            return True
        with suppress(PrattleError):  # an unreadable record does not say who may see it
            return parse(name, stored).serves(self._server)
        return False

    def get(self, name: str) -> Model:
        name = self.spelling(name)
        return parse(name, self.fields[MODEL + name])

    def find(self, name: str) -> Model | None:
        """The model of exactly this name, if there is one."""
        return self.get(name) if self._has(name) else None

    def models(self) -> list[Model]:
        """The readable models, in the order in which they stand in as the default."""
        models = []
        for name in self.names():
            with suppress(PrattleError):  # asking for it by name gives the cause
                models.append(self.get(name))
        chosen = self.default
        return sorted(models, key=lambda model: (model.name != chosen, model.demo, model.created))

    @property
    def default(self) -> str:
        """The name that was chosen with `prattle default`, if any."""
        return self.fields.get(DEFAULT, b"").decode()

    def choose(self, kind: Kind | None, name: str | None) -> Model:
        """The named model, else the first default that has the part."""
        line = [self.get(name)] if name else self.models()
        for model in line:
            if kind is None or kind in model.parts:
                return model
        if not line:
            raise PrattleError(*NO_MODEL)
        subject = f"{line[0].name} has no" if name else "No model has a trained"
        raise PrattleError(
            f"{subject} {kind} part yet.", f"Add it with prattle train --only {kind}."
        )

    def listing(self) -> list[tuple[str, Model | None, str]]:
        """Every name, with its model if that can be read, and a line about it."""
        default = next(iter(self.models()), None)
        lines: list[tuple[str, Model | None, str]] = []
        for name in self.names():
            try:
                model = self.get(name)
                title = f"{name} (default)" if model is default else name
                facts = [*map(str, model.parts.values())]
                facts += [f"{len(speakers)} speakers"] if (speakers := self.speakers(model)) else []
                facts += [audience.describe(model)] * (self._access is Access.HOST)
                lines.append((name, model, f"{title}: {'; '.join(facts)}"))
            except PrattleError as error:
                lines.append((name, None, str(error)))
        return lines

    def set_default(self, name: str) -> str:
        name = self.refresh().spelling(name)
        self.change(lambda fields: fields.update({DEFAULT: name.encode()}))
        return name

    def revise(self, name: str, rule: Callable[[Model], Model]) -> Model:
        """Change a model's record. Nothing is written if it would stay the same."""
        model = self.refresh().get(name)

        def edit(fields: Fields) -> Model:
            if not (stored := fields.get(MODEL + model.name)):
                raise UnknownNameError(f"{model.name} was renamed or removed meanwhile.")
            fields[MODEL + model.name] = serialise(revised := rule(parse(model.name, stored)))
            return revised

        return model if rule(model) == model else self.change(edit)

    def limit(self, name: str, servers: ServerLimit) -> Model:
        """Say in which servers a model may be used."""
        return self.revise(name, lambda model: audience.limited(model, servers))


def hiding_name(model: Model, speaker: Speaker | None) -> str:
    """A speaker is hidden by name, since retraining may give their key to another."""
    return f"{model.name}/{speaker.name}" if speaker else model.name


def serialise(model: Model) -> bytes:
    return model.but(format=FORMAT).model_dump_json().encode()


@lru_cache(maxsize=512)
def parse(name: str, stored: bytes) -> Model:
    try:
        if json.loads(stored)["format"] > FORMAT:
            raise PrattleError(f"{name} is in the format of a later Prattle.", "Upgrade to use it.")
        return Model.model_validate_json(stored)
    except (ValidationError, ValueError, LookupError, TypeError):
        raise DamageError("its record cannot be read").named(name) from None
