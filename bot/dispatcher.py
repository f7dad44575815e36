"""Everything a user asks passes these checks, and fails through one handler."""

import asyncio
import math
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import replace
from functools import partial

from pydantic import ValidationError

from bot.calls import Answer, Call, Caller
from bot.commands import COMMANDS
from bot.commands.command import Command, Handler
from bot.commands.generating import converse
from bot.commands.options import parse
from bot.limits import FloodLimit, RateLimit
from bot.services import Services
from engine.errors import UNEXPECTED, PrattleError, StoreError, describe, log_failure
from engine.text.blocklist import blocklist

_USER_BURST, _CHANNEL_BURST = 3, 10
_CHANNEL_SPEED = 3  # times one user's


class Dispatcher:
    def __init__(self, services: Services, cooldown: float) -> None:
        self.services = services
        self._users = RateLimit(cooldown, _USER_BURST)
        self._channels = RateLimit(cooldown / _CHANNEL_SPEED, _CHANNEL_BURST)
        self._flood = FloodLimit()

    async def hear(self, caller: Caller, line: str, *, addressed: bool) -> Answer | None:
        """Answer a typed line, if it is for us. `addressed`: it mentions us or replies to us."""
        servers = self.services.servers
        if servers.is_stale(caller.server):
            with suppress(StoreError):  # a command's answer will give the cause
                await asyncio.to_thread(servers.get, caller.server)
        server, line = servers.last_seen(caller.server), line.strip()
        prefixed = line.startswith(server.prefix)
        if not (prefixed or addressed):
            return None
        name, *rest = line.removeprefix(server.prefix).split(maxsplit=1) or ["help" * addressed]
        command = COMMANDS.get(name.lower())
        if command and (prefixed or command.options or not rest):  # "help me" is only talk
            return await self.run(caller, command, lambda: parse("".join(rest), command.options))
        if prefixed or not server.conversation:
            return None
        return await self.serve(caller, partial(converse, message=line))

    async def run(
        self, caller: Caller, command: Command, values: Callable[[], Mapping[str, str]]
    ) -> Answer:
        """`values` is called after the checks, so that a mistake is rate-limited too."""

        async def handler(services: Services, call: Call) -> Answer:
            if command.for_managers and not caller.manages_server:
                raise PrattleError(f"Only those with Manage Server can use {command.name}.")
            answer = await command.run(services, Call(caller, call.server, values()))
            return replace(answer, private=True) if command.private else answer

        # A manager must not be able to lock everyone out of the settings.
        anywhere = command.for_managers and caller.manages_server
        return await self.serve(caller, handler, anywhere=anywhere)

    async def serve(
        self, caller: Caller, handler: Handler, *, anywhere: bool = False, quiet: bool = False
    ) -> Answer:
        """`quiet` work posts nothing to the channel, and so does not count against it."""
        try:
            answer = await self._checked(caller, handler, anywhere, quiet)
        except PrattleError as error:
            answer = Answer(str(error), private=True)
        except ValidationError as error:
            answer = Answer(describe(error), private=True)
        except Exception as error:
            log_failure(error)
            answer = Answer(UNEXPECTED, private=True)
        # The one check on all that is sent, whichever way a blocked word came to be in it.
        server = self.services.servers.last_seen(caller.server)
        mask = blocklist(self.services.blocked(server)).mask
        return replace(
            answer,
            text=mask(answer.text),
            table=mask(answer.table),
            small_print=mask(answer.small_print),
        )

    async def _checked(
        self, caller: Caller, handler: Handler, anywhere: bool, quiet: bool
    ) -> Answer:
        if refusal := self._unserved(caller):
            return refusal
        if not (quiet or caller.may_send):
            return _refusal("You may not send messages here, so I will not for you.")
        try:
            server = await asyncio.to_thread(self.services.servers.get, caller.server)
        except StoreError as error:
            return self._too_fast(caller, quiet) or Answer(str(error), private=True)
        if not (anywhere or server.allows(caller.channel, caller.parent)):
            return _refusal("I answer only in", server.channels)
        if refusal := self._too_fast(caller, quiet):
            return refusal
        async with self._flood.admitted(caller.server):
            return await handler(self.services, Call(caller, server))

    def _unserved(self, caller: Caller) -> Answer | None:
        host = self.services.settings
        if caller.server is None and not host.direct_messages:
            return _refusal("My host has not turned me on for direct messages.")
        if caller.server is not None and host.servers and caller.server not in host.servers:
            return _refusal("My host has not turned me on for this server.")
        return None

    def _too_fast(self, caller: Caller, quiet: bool) -> Answer | None:
        limits = [(self._users, caller.user, "Slow down a little.")]
        if not quiet:
            limits.append((self._channels, caller.channel, "This channel is busy."))
        for limit, key, why in limits:
            if wait := limit.wait(key):
                text = f"{why} Try again in {math.ceil(wait)} s."
                return Answer(text, private=True, only_if_owed=not limit.first_refusal(key))
        return None


def _refusal(text: str, channels: tuple[int, ...] = ()) -> Answer:
    return Answer(text, channels=channels, private=True, only_if_owed=True)
