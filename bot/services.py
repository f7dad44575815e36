"""What commands work with, wired once."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import Protocol, TypeVar

from bot.calls import Call, Caller
from bot.cast import Cast
from bot.games import Game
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
from engine.text.profanity import PROFANITY

_Result = TypeVar("_Result")


class Venue(Protocol):
    """What only Discord can tell the commands."""

    reads_messages: bool  # even those that do not mention the bot

    def presence(self) -> Presence | None: ...

    async def prepare_characters(self, channel: int) -> str:
        """Says why they cannot post there as themselves, if they cannot."""


class _TerminalVenue:
    reads_messages = True

    def presence(self) -> None:
        return None

    async def prepare_characters(self, channel: int) -> str:
        return "this is not Discord"


class Services:
    def __init__(
        self, settings: Settings, store: Store, client: Client, model: str | None = None
    ) -> None:
        self.settings, self.store, self._client = settings, store, client
        self.servers = Servers(store, ServerSettings(prefix=settings.prefix, model=model))
        self.ballots, self.pictures = BallotBox(store), Pictures()
        self.venue: Venue = _TerminalVenue()  # until a gateway takes its place
        self.games: dict[int, Game] = {}  # by channel
        self._catalog = Catalog(store)
        self._standing = standing_words(settings) + INVITES
        self._writer = ThreadPoolExecutor(1)

    async def cast(self, caller: Caller, server: ServerSettings) -> Cast:
        """With only the voices that the caller may know of."""
        seen = (await self.settle()).seen_from(caller.server, caller.access, server.hidden)
        return Cast(seen, server, caller.answering, caller.here(server.voices))

    async def settle(self) -> Catalog:
        """Record whom each new private model belongs to. Until then, no server can use it."""
        catalog = await asyncio.to_thread(self._catalog.refresh)
        unclaimed = [model.name for model in catalog.models() if model.is_unclaimed]
        if unclaimed and (presence := self.venue.presence()):
            known = await asyncio.to_thread(self.servers.served, presence, self.settings.servers)
            rule = partial(audience.settled, servers=known)
            for name in unclaimed:
                await self.write(partial(catalog.revise, name, rule))
        return catalog

    def blocked(
        self, caller: Caller, server: ServerSettings, *, unasked: bool = False
    ) -> tuple[str, ...]:
        """What no one asked for is clean, unless the channel is for adults."""
        is_clean = caller.here(server.clean) or (unasked and not caller.is_age_restricted)
        return self._standing + server.blocked + (PROFANITY if is_clean else ())

    async def ask(self, call: Call, query: Query) -> Reply:
        """The one way to a model: under the server's settings, through the engine."""
        rules = {
            "server": call.caller.server,
            "access": call.caller.access,
            "preferred": call.cast.usual,
            "blocked": call.blocked,
            "hidden": call.server.hidden,
        }
        return (await self._client.ask(query.but(**rules))).checked()

    async def write(self, change: Callable[[], _Result]) -> _Result:
        """Writes may wait on a trainer, so they take turns on a thread that no read needs."""
        return await asyncio.wrap_future(self._writer.submit(change))

    async def aclose(self) -> None:
        self._writer.shutdown(wait=False, cancel_futures=True)
        await self._client.close()
