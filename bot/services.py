"""What commands work with, wired once."""

import asyncio
from collections import Counter

from bot.calls import Call
from bot.servers.settings import Servers, ServerSettings
from bot.servers.voting import BallotBox
from engine.errors import PrattleError
from engine.models.catalog import Catalog
from engine.requests import Reply, Request
from engine.serving.local import Client
from engine.serving.protocol import BUSY
from engine.settings import Settings
from engine.stores import Store
from engine.text.blocklist import standing_words

MAX_IN_HAND = 24
"""Requests of one server at a time, so that a flood there leaves room for the others."""


class Services:
    def __init__(
        self, settings: Settings, store: Store, client: Client, model: str | None = None
    ) -> None:
        self.settings, self.store, self._client = settings, store, client
        self.servers = Servers(store, ServerSettings(prefix=settings.prefix, model=model))
        self._catalog = Catalog(store)
        self.ballots = BallotBox(Catalog(store))
        self._standing = standing_words(settings)
        self._in_hand: Counter[int | None] = Counter()

    async def catalog(self) -> Catalog:
        return await asyncio.to_thread(self._catalog.refresh)

    def blocked(self, call: Call) -> tuple[str, ...]:
        return self._standing + call.server.blocked

    async def generate(self, call: Call, request: Request) -> tuple[Request, Reply]:
        """Answer a request under the server's settings. Returns it as it was really asked."""
        server = call.caller.server
        rules = {
            "server": server,
            "preferred_model": call.server.model,
            "blocked": self.blocked(call),
        }
        if request.temperature is None:
            request = request.model_copy(update={"temperature": call.server.temperature})
        if self._in_hand[server] >= MAX_IN_HAND:
            raise PrattleError(BUSY)
        self._in_hand[server] += 1
        try:
            return request, (await self._client.ask(request.model_copy(update=rules))).checked()
        finally:
            self._in_hand[server] -= 1

    async def aclose(self) -> None:
        await self._client.close()
