"""What commands work with, wired once."""

import asyncio
from collections import Counter

from bot.calls import Call
from bot.servers.settings import Servers, ServerSettings
from bot.servers.voting import BallotBox
from engine.errors import PrattleError
from engine.models.catalog import Catalog
from engine.replies import Reply
from engine.requests import Query
from engine.serving.local import Client
from engine.serving.protocol import BUSY
from engine.settings import Settings
from engine.stores import Store
from engine.text.blocklist import standing_words

MAX_AT_ONCE = 24
"""Requests of one server at a time, so that a flood there leaves room for the others."""


class Services:
    def __init__(
        self, settings: Settings, store: Store, client: Client, model: str | None = None
    ) -> None:
        self.settings, self.store, self._client = settings, store, client
        self.servers = Servers(store, ServerSettings(prefix=settings.prefix, model=model))
        self._catalog = Catalog(store)
        self.ballots = BallotBox(store)
        self._standing = standing_words(settings)
        self._running: Counter[int | None] = Counter()

    async def catalog(self) -> Catalog:
        return await asyncio.to_thread(self._catalog.refresh)

    def blocked(self, call: Call) -> tuple[str, ...]:
        return self._standing + call.server.blocked

    async def ask(self, call: Call, query: Query) -> Reply:
        """The one way to a model: under the server's settings, through the engine."""
        server = call.caller.server
        rules = {
            "server": server,
            "preferred_model": call.server.model,
            "blocked": self.blocked(call),
        }
        if self._running[server] >= MAX_AT_ONCE:
            raise PrattleError(BUSY)
        self._running[server] += 1
        try:
            return (await self._client.ask(query.model_copy(update=rules))).checked()
        finally:
            self._running[server] -= 1

    async def aclose(self) -> None:
        await self._client.close()
