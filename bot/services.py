"""What commands work with, wired once."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import TypeVar

from bot.calls import Call, Caller
from bot.pictures import Pictures
from bot.servers.settings import Presence, Servers, ServerSettings
from bot.servers.voting import BallotBox
from engine.models import audience
from engine.models.catalog import Catalog
from engine.replies import Reply
from engine.requests import Query
from engine.serving.client import Client
from engine.settings import Settings
from engine.stores import Store
from engine.text.blocklist import INVITES, standing_words

_Result = TypeVar("_Result")


class Services:
    def __init__(
        self, settings: Settings, store: Store, client: Client, model: str | None = None
    ) -> None:
        self.settings, self.store, self._client = settings, store, client
        self.servers = Servers(store, ServerSettings(prefix=settings.prefix, model=model))
        self.ballots, self.pictures = BallotBox(store), Pictures()
        self.presence: Callable[[], Presence | None] = lambda: None  # a gateway sets it
        self._catalog = Catalog(store)
        self._standing = standing_words(settings) + INVITES
        self._writer = ThreadPoolExecutor(1)

    async def catalog(self, caller: Caller, server: ServerSettings) -> Catalog:
        """With only the voices that the caller may know of."""
        catalog = await asyncio.to_thread(self._catalog.refresh)
        return catalog.seen_from(caller.server, caller.access, server.hidden)

    async def settle(self) -> Catalog:
        """Record whom each new private model belongs to. Until then, no server can use it."""
        catalog = await asyncio.to_thread(self._catalog.refresh)
        unclaimed = [model.name for model in catalog.models() if model.is_unclaimed]
        if unclaimed and (presence := self.presence()):
            known = await asyncio.to_thread(self.servers.served, presence, self.settings.servers)
            rule = partial(audience.settled, servers=known)
            for name in unclaimed:
                await self.write(partial(catalog.revise, name, rule))
        return catalog

    def blocked(self, server: ServerSettings) -> tuple[str, ...]:
        return self._standing + server.blocked

    async def ask(self, call: Call, query: Query) -> Reply:
        """The one way to a model: under the server's settings, through the engine."""
        rules = {
            "server": call.caller.server,
            "access": call.caller.access,
            "preferred": call.usual_voices,
            "blocked": self.blocked(call.server),
            "hidden": call.server.hidden,
        }
        return (await self._client.ask(query.but(**rules))).checked()

    async def write(self, change: Callable[[], _Result]) -> _Result:
        """Writes may wait on a trainer, so they take turns on a thread that no read needs."""
        return await asyncio.wrap_future(self._writer.submit(change))

    async def aclose(self) -> None:
        self._writer.shutdown(wait=False, cancel_futures=True)
        await self._client.close()
