"""Each server's own settings."""

import json
import threading
from collections.abc import Callable, Collection

from engine.models import keys
from engine.models.records import Record
from engine.stores import Store

_FIELD = "json"


class ServerSettings(Record):
    prefix: str
    model: str | None = None
    temperature: float | None = None
    channels: tuple[int, ...] = ()  # none means all
    blocked: tuple[str, ...] = ()
    conversation: bool = True

    def allows(self, channel: int, parent: int | None) -> bool:
        """A thread follows its parent."""
        return not self.channels or channel in self.channels or parent in self.channels


class Servers:
    """The bot is the only writer, so what it has read stays good. Store calls block."""

    def __init__(self, store: Store, defaults: ServerSettings) -> None:
        self._store, self.defaults = store, defaults
        self.known: dict[int | None, ServerSettings] = {None: defaults}
        self._lock = threading.RLock()

    def get(self, server: int | None) -> ServerSettings:
        if server is not None and server not in self.known:
            stored = json.loads(self._store.get(keys.settings(server), _FIELD) or "{}")
            self.known.setdefault(server, ServerSettings(**self.defaults.model_dump() | stored))
        return self.known[server]

    def change(
        self, server: int, edit: Callable[[ServerSettings], dict[str, object]]
    ) -> ServerSettings:
        with self._lock:
            old = self.get(server)
            new = old.model_copy(update=edit(old))
            # Only what differs is kept, so a server follows later changes to the host's defaults.
            own = {name for name, value in new if value != getattr(self.defaults, name)}
            self._store.put(
                keys.settings(server), [_FIELD.encode(), new.model_dump_json(include=own).encode()]
            )
            self.known[server] = new
            return new

    def forget(self, server: int) -> None:
        """Delete a server's settings and votes."""
        with self._lock:
            self._store.drop(keys.server(server))
            self.known.pop(server, None)

    def keep_only(self, bot: int, servers: Collection[int]) -> None:
        """Forget the servers that this bot left while it, or the store, was offline."""
        with self._lock:
            roster = keys.roster(bot)
            for server in set(json.loads(self._store.get(roster, _FIELD) or "[]")) - set(servers):
                self.forget(server)
            self._store.put(roster, [_FIELD.encode(), json.dumps(sorted(servers)).encode()])
