"""Each server's own settings."""

import json
import math
import time
from collections.abc import Callable, Collection, Set
from typing import NamedTuple

from pydantic import Field

from engine.models import keys
from engine.models.records import Record
from engine.models.voices import renamed
from engine.stores import Store
from engine.stores.base import Fields

_FIELD = "json"
_HIDDEN = "hidden:"  # each voice has a field of its own, which restoring a backup leaves in place
_FRESH_SECONDS = 1.0


class Presence(NamedTuple):
    bot: int
    servers: Set[int]  # that it is in


class ServerSettings(Record):
    prefix: str
    model: str | None = None
    temperature: float | None = None
    channels: tuple[int, ...] = ()  # none means all
    blocked: tuple[str, ...] = ()
    conversation: bool = True
    voices: dict[int, str] = Field(default_factory=dict)  # by channel
    chimes: dict[int, float] = Field(default_factory=dict)  # by channel: a percentage of messages
    ignored: tuple[int, ...] = ()  # members and roles
    hidden: tuple[str, ...] = ()  # models and speakers
    names: dict[str, str] = Field(default_factory=dict)  # by model or speaker
    avatars: dict[str, str] = Field(default_factory=dict)  # likewise: URLs
    characters: dict[int, bool] = Field(default_factory=dict)  # by channel
    clean: dict[int, bool] = Field(default_factory=dict)  # by channel
    pauses: dict[int, float] = Field(default_factory=dict)  # by channel: when each ends

    def allows(self, channel: int, parent: int | None) -> bool:
        """A thread follows its parent."""
        return not self.channels or channel in self.channels or parent in self.channels

    def minutes_paused(self, channel: int, parent: int | None) -> int:
        """How many are left, of the channel's pause or its parent's."""
        end = max(self.pauses.get(channel, 0), self.pauses.get(parent or channel, 0))
        return max(0, math.ceil((end - time.time()) / 60))


class Servers:
    """Other bots may share the store, so nothing read is trusted for long. Store calls block."""

    def __init__(self, store: Store, defaults: ServerSettings) -> None:
        self._store, self.defaults = store, defaults
        self._last_read: dict[int, tuple[float, ServerSettings]] = {}

    def last_seen(self, server: int | None) -> ServerSettings:
        return self._last_read[server][1] if server in self._last_read else self.defaults

    def is_stale(self, server: int | None) -> bool:
        """Whether `last_seen` is too old even to tell commands from talk."""
        if server not in self._last_read:
            return server is not None
        return time.monotonic() > self._last_read[server][0] + _FRESH_SECONDS

    def get(self, server: int | None) -> ServerSettings:
        if server is None:
            return self.defaults
        return self._remember(server, self._parse(self._store.read(keys.settings(server))))

    def change(
        self, server: int, edit: Callable[[ServerSettings], dict[str, object]]
    ) -> ServerSettings:
        def apply(fields: Fields) -> ServerSettings:
            old = self._parse(fields)
            new = old.but(**(edited := edit(old)))
            # A default is not kept, so that a server follows later changes to the host's.
            own = set(json.loads(fields.get(_FIELD, "{}"))) - edited.keys()
            own |= {name for name, value in edited.items() if value != getattr(self.defaults, name)}
            fields[_FIELD] = new.model_dump_json(include=own - {"hidden"}).encode()
            _set_hidden(fields, new.hidden)
            return new

        return self._remember(server, self._store.change(keys.settings(server), apply))

    def keep_only(self, bot: int, servers: Collection[int], left: Collection[int] = ()) -> None:
        """Delete the data of each server that this bot has left, unless another bot is in it."""
        rosters = self._rosters()
        before = rosters.pop(own := keys.roster(bot), set()).union(left)
        for server in before.difference(servers, *rosters.values()):
            self._store.drop(keys.server(server))
            self._last_read.pop(server, None)
        if before != set(servers):
            if before.difference(servers):
                self._store.delete([own])  # deleting wipes the ids, as overwriting would not
            self._store.put(own, [_FIELD.encode(), json.dumps(sorted(servers)).encode()])

    def served(self, presence: Presence, listed: Collection[int]) -> set[int]:
        """The servers that the store's bots serve, or did when last seen. This bot serves only
        those that are `listed`, if any are."""
        rosters = self._rosters()
        own = rosters.pop(keys.roster(presence.bot), set()) | presence.servers
        return {server for server in own if server in listed or not listed}.union(*rosters.values())

    def _rosters(self) -> dict[str, set[int]]:
        found = self._store.keys(keys.ALL_BOTS)
        return {key: set(json.loads(self._store.get(key, _FIELD) or "[]")) for key in found}

    def _parse(self, fields: Fields) -> ServerSettings:
        own = json.loads(fields.get(_FIELD, "{}")) | {"hidden": _hidden(fields)}
        return ServerSettings(**self.defaults.model_dump() | own)

    def _remember(self, server: int, settings: ServerSettings) -> ServerSettings:
        self._last_read[server] = time.monotonic(), settings
        return settings


def _hidden(fields: Fields) -> list[str]:
    return sorted(field.removeprefix(_HIDDEN) for field in fields if field.startswith(_HIDDEN))


def _set_hidden(fields: Fields, voices: Collection[str]) -> None:
    for voice in _hidden(fields):
        del fields[_HIDDEN + voice]
    fields.update({_HIDDEN + voice: b"1" for voice in voices})


def follow_rename(store: Store, old: str, new: str) -> None:
    """Servers and channels that chose, named or hid a model by its old name still do."""

    def apply(fields: Fields) -> None:
        own = json.loads(fields[_FIELD])
        if own.get("model") == old:
            own["model"] = new
        for channel, voice in own.get("voices", {}).items():
            own["voices"][channel] = renamed(voice, old, new)
        for field in own.keys() & {"names", "avatars"}:
            own[field] = {renamed(voice, old, new): it for voice, it in own[field].items()}
        fields[_FIELD] = json.dumps(own).encode()
        _set_hidden(fields, [renamed(voice, old, new) for voice in _hidden(fields)])

    for key in store.keys(keys.ALL_SERVERS):
        if key.endswith(keys.SETTINGS_ENDING):
            store.change(key, apply)
