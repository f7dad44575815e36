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

from bot.buttons import Press
from bot.calls import Answer, Call, Caller
from bot.cast import Cast
from bot.commands import ACTIONS, COMMANDS, quiz
from bot.commands.bylines import REMOVE, remove
from bot.commands.command import Command, Handler
from bot.commands.options import parse
from bot.commands.talking import answer_to, converse
from bot.games import Game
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
    OWED = auto()  # the rest of something that has passed the limits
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

    async def press(self, caller: Caller, press: Press) -> Answer:
        """Route a button to its feature. Remove passes no check, so that nothing can hinder it."""
        if press.action == REMOVE:
            return remove(press, caller)
        if not (action := ACTIONS.get(press.action)):
            return Answer("I do not know that button.", private=True)
        work = Work.QUIET if action.is_quiet else Work.ASKED
        return await self.serve(caller, partial(action.run, press), work)

    async def advance(self, caller: Caller, game: Game) -> Answer:
        """What a game says next, under the settings of the moment."""
        return await self.serve(caller, partial(quiz.advance, game), Work.OWED)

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
        return answer.masked(self.blocklist(caller, work).mask)

    def blocklist(self, caller: Caller, work: Work = Work.ASKED) -> Blocklist:
        server = self.services.servers.last_seen(caller.server)
        return blocklist(self.services.blocked(caller, server, unasked=work is Work.UNASKED))

    async def cast_for_suggestions(self, caller: Caller) -> Cast | None:
        """None where the caller is not served, or if it would come too late."""
        with suppress(PrattleError, TimeoutError):
            if not self._unserved(caller):
                async with asyncio.timeout(_SUGGEST_SECONDS):
                    server = await asyncio.to_thread(self.services.servers.get, caller.server)
                    return await self.services.cast(caller, server)
        return None

    async def _chime(self, caller: Caller, server: ServerSettings, line: str) -> Answer | None:
        """Now and then, answer a message that was not for us; but only to the point."""
        if 100 * random.random() >= (caller.here(server.chimes) or 0) or is_grave(line):
            return None
        answer = await self.serve(caller, partial(answer_to, message=line), Work.UNASKED)
        return replace(answer, unasked=True) if answer.is_apt else None

    async def _checked(self, caller: Caller, handler: Handler, work: Work) -> Answer:
        if refusal := self._unserved(caller):
            return refusal
        if not (caller.may_send or work is Work.QUIET):
            return _refusal("You may not send messages here, so I will not for you.")
        try:
            server = await asyncio.to_thread(self.services.servers.get, caller.server)
        except StoreError as error:
            return self._too_fast(caller, work) or _failure(error, caller)
        if work is not Work.MANAGING and (refusal := _unwanted(caller, server)):
            return refusal
        if refusal := self._too_fast(caller, work):
            return refusal
        async with self._flood.admitted(caller.server):
            cast = await self.services.cast(caller, server)
            blocked = self.services.blocked(caller, server, unasked=work is Work.UNASKED)
            answer = await handler(self.services, Call(caller, server, cast, blocked))
        return answer if caller.here(server.characters) else replace(answer, lines=())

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
        limits = {Work.QUIET: [user], Work.UNASKED: [chimes], Work.OWED: []}
        for limit, key, why in limits.get(work, [user, channel]):
            if wait := limit.wait(key):
                text = f"{why} Try again in {math.ceil(wait)} s."
                return Answer(text, private=True, only_if_owed=not limit.first_refusal(key))
        return None


def _unwanted(caller: Caller, server: ServerSettings) -> Answer | None:
    """Where, when and whom the server's managers do not want answered."""
    if not server.allows(caller.channel, caller.parent):
        return _refusal("I answer only in", server.channels)
    if minutes := server.minutes_paused(caller.channel, caller.parent):
        return _refusal(f"A manager has paused me here, for another {minutes} min.")
    if {caller.user, *caller.roles}.intersection(server.ignored):
        return _refusal("This server's managers have asked me not to answer you.")
    return None


def _refusal(text: str, channels: tuple[int, ...] = ()) -> Answer:
    return Answer(text, channels=channels, private=True, only_if_owed=True)


def _failure(error: PrattleError, caller: Caller) -> Answer:
    """Members cannot run commands on the host's machine, so such advice goes to its log."""
    if not error.for_host or caller.access is Access.HOST:
        return Answer(str(error), private=True)
    log.warning("%s", error)
    return Answer(f"{error.cause} My host can mend that.", private=True)
