"""Everything that a user asks passes these checks, and fails through one handler."""

import asyncio
import logging
import math
import random
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import replace
from enum import Enum, auto
from functools import partial

from pydantic import ValidationError

from bot.calls import Answer, Call, Caller
from bot.commands import COMMANDS
from bot.commands.command import Command, Handler
from bot.commands.options import parse
from bot.commands.talking import answer_to, converse
from bot.limits import FloodLimit, RateLimit
from bot.servers.settings import ServerSettings
from bot.services import Services
from engine.errors import (
    UNEXPECTED,
    PrattleError,
    StoreError,
    UnknownNameError,
    describe,
    log_failure,
)
from engine.models.catalog import Catalog
from engine.models.records import Access
from engine.text.blocklist import Blocklist, blocklist
from engine.text.care import is_grave

log = logging.getLogger(__name__)
_SUGGEST_SECONDS = 2


class Work(Enum):
    """Which checks apply."""

    ASKED = auto()
    QUIET = auto()  # it posts nothing to the channel
    UNASKED = auto()  # no one's own limit pays for it
    MANAGING = auto()  # a manager must not be able to lock everyone out of the settings


class Dispatcher:
    def __init__(self, services: Services, cooldown: float) -> None:
        self.services = services
        self._users = RateLimit(cooldown, burst=3)
        self._channels = RateLimit(cooldown / 3, burst=10)
        self._chimes = RateLimit(cooldown * 5, burst=2)
        self._flood = FloodLimit()

    async def hear(self, caller: Caller, line: str, *, addressed: bool) -> Answer | None:
        """Answer a typed line, if it is for us. `addressed`: it mentions us or replies to us."""
        servers = self.services.servers
        if servers.is_stale(caller.server):
            with suppress(StoreError):  # a command's answer will give the cause
                await asyncio.to_thread(servers.get, caller.server)
        server, line = servers.last_seen(caller.server), line.strip()
        prefixed, talk = line.startswith(server.prefix), partial(converse, message=line)
        if not (prefixed or addressed):
            return await self._chime(caller, server, line) if line else None
        name, *rest = line.removeprefix(server.prefix).split(maxsplit=1) or ["help" * addressed]
        may_talk = server.conversation and not prefixed
        if (command := COMMANDS.get(name.lower())) and (prefixed or command.options or not rest):
            instead = talk if may_talk and command.begins_talk and rest else None  # "help me"
            return await self.run(
                caller, command, lambda: parse("".join(rest), command.options), instead
            )
        return await self.serve(caller, talk) if may_talk else None

    async def run(
        self,
        caller: Caller,
        command: Command,
        values: Callable[[], Mapping[str, str]],
        instead: Handler | None = None,
    ) -> Answer:
        """`values` is called after the checks, so that a mistake is rate-limited too.

        `instead` answers if the command turns out to name nothing that exists.
        """

        async def handler(services: Services, call: Call) -> Answer:
            if command.for_managers and not caller.manages_server:
                raise PrattleError(f"Only those with Manage Server can use {command.name}.")
            try:
                answer = await command.run(services, replace(call, values=values()))
            except UnknownNameError:
                if instead is None:
                    raise
                return await instead(services, call)
            return replace(answer, private=True) if command.private else answer

        managing = command.for_managers and caller.manages_server
        return await self.serve(caller, handler, Work.MANAGING if managing else Work.ASKED)

    async def serve(self, caller: Caller, handler: Handler, work: Work = Work.ASKED) -> Answer:
        try:
            answer = await self._checked(caller, handler, work)
        except PrattleError as error:
            answer = _failure(error, caller)
        except ValidationError as error:
            answer = Answer(describe(error), private=True)
        except Exception as error:
            log_failure(error)
            answer = Answer(UNEXPECTED, private=True)
        # The one check on all that is sent, whichever way a blocked word came to be in it.
        mask = self.blocklist(caller).mask
        return replace(
            answer,
            text=mask(answer.text),
            table=mask(answer.table),
            small_print=mask(answer.small_print),
        )

    def blocklist(self, caller: Caller) -> Blocklist:
        return blocklist(self.services.blocked(self.services.servers.last_seen(caller.server)))

    async def catalog_for_suggestions(self, caller: Caller) -> Catalog | None:
        """None where the caller is not served, or if it would come too late."""
        with suppress(PrattleError, TimeoutError):
            if not self._unserved(caller):
                async with asyncio.timeout(_SUGGEST_SECONDS):
                    server = await asyncio.to_thread(self.services.servers.get, caller.server)
                    return await self.services.catalog(caller, server)
        return None

    async def _chime(self, caller: Caller, server: ServerSettings, line: str) -> Answer | None:
        """Now and then, answer a message that was not for us; but only to the point."""
        if 100 * random.random() >= server.chimes.get(caller.channel, 0) or is_grave(line):
            return None
        answer = await self.serve(caller, partial(answer_to, message=line), Work.UNASKED)
        is_apt = answer.buttons and (answer.buttons.topic or answer.buttons.answers)
        return replace(answer, unasked=True) if is_apt else None

    async def _checked(self, caller: Caller, handler: Handler, work: Work) -> Answer:
        if refusal := self._unserved(caller):
            return refusal
        if not (caller.may_send or work is Work.QUIET):
            return _refusal("You may not send messages here, so I will not for you.")
        try:
            server = await asyncio.to_thread(self.services.servers.get, caller.server)
        except StoreError as error:
            return self._too_fast(caller, work) or _failure(error, caller)
        if work is not Work.MANAGING:
            if not server.allows(caller.channel, caller.parent):
                return _refusal("I answer only in", server.channels)
            if {caller.user, *caller.roles}.intersection(server.ignored):
                return _refusal("This server's managers have asked me not to answer you.")
        if refusal := self._too_fast(caller, work):
            return refusal
        async with self._flood.admitted(caller.server):
            await self.services.settle()
            return await handler(self.services, Call(caller, server))

    def _unserved(self, caller: Caller) -> Answer | None:
        host = self.services.settings
        if caller.server is None and not host.direct_messages:
            return _refusal("My host has not turned me on for direct messages.")
        if caller.server is not None and host.servers and caller.server not in host.servers:
            return _refusal("My host has not turned me on for this server.")
        return None

    def _too_fast(self, caller: Caller, work: Work) -> Answer | None:
        user = self._users, caller.user, "Slow down a little."
        channel = self._channels, caller.channel, "This channel is busy."
        chimes = self._chimes, caller.channel, ""
        for limit, key, why in {Work.QUIET: [user], Work.UNASKED: [chimes]}.get(
            work, [user, channel]
        ):
            if wait := limit.wait(key):
                text = f"{why} Try again in {math.ceil(wait)} s."
                return Answer(text, private=True, only_if_owed=not limit.first_refusal(key))
        return None


def _refusal(text: str, channels: tuple[int, ...] = ()) -> Answer:
    return Answer(text, channels=channels, private=True, only_if_owed=True)


def _failure(error: PrattleError, caller: Caller) -> Answer:
    """Members cannot run commands on the host's machine, so such advice goes to its log."""
    if not error.for_host or caller.access is Access.HOST:
        return Answer(str(error), private=True)
    log.warning("%s", error)
    return Answer(f"{error.cause} My host can mend that.", private=True)
