"""The Discord client: events in, to the dispatcher, answers out."""

import asyncio
import logging
import re
import sys
from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from typing import Any

import discord
from discord import app_commands

from bot import markup
from bot.button_state import Action, ButtonState
from bot.calls import Answer
from bot.commands import COMMANDS, buttons
from bot.dispatcher import Dispatcher, Work
from bot.gateway import callers, sending, slash
from bot.servers.settings import Presence
from bot.servers.voting import Posted
from engine.errors import StoreError, log_failure

log = logging.getLogger(__name__)


class PrattleClient(discord.AutoShardedClient):
    def __init__(self, dispatcher: Dispatcher, *, reads_content: bool) -> None:
        direct = dispatcher.services.settings.direct_messages
        intents = discord.Intents(
            guilds=True, guild_messages=True, dm_messages=direct, message_content=reads_content
        )
        super().__init__(intents=intents, max_messages=None)  # no message is kept, even in memory
        self.dispatcher = dispatcher
        self.accepting = True
        self._before_session: dict[int | None, list[discord.Guild]] = {}
        self._left: set[int] = set()  # servers that it left during a disconnect
        self.unfinished: set[asyncio.Task[Any]] = set()
        contexts = app_commands.AppCommandContext(guild=True, dm_channel=direct)
        self.tree = _Tree(self, allowed_contexts=contexts)
        for command in COMMANDS.values():
            self.tree.add_command(slash.build(command, dispatcher))
        dispatcher.services.presence = self._presence

    def admit(self) -> bool:
        """Take on the current task as work that a shutdown waits for, unless one has begun."""
        if self.accepting and (task := asyncio.current_task()):
            self.unfinished.add(task)
            task.add_done_callback(self.unfinished.discard)
        return self.accepting

    def _presence(self) -> Presence | None:
        if not (self.user and self.is_ready()):
            return None
        return Presence(self.user.id, {guild.id for guild in self.guilds} - self._left)

    async def setup_hook(self) -> None:
        with sending.logging_refusals():
            await self.tree.sync()

    async def on_ready(self) -> None:
        log.info("Bot is ready. Servers: %d.", len(self.guilds))
        await self.check_servers()

    async def on_guild_join(self, guild: discord.Guild) -> None:
        self._left.discard(guild.id)
        await self.check_servers()

    async def on_guild_remove(self, guild: discord.Guild) -> None:
        await self.check_servers(left=[guild.id])

    async def before_identify_hook(self, shard_id: int | None, *, initial: bool = False) -> None:
        self._before_session[shard_id] = [g for g in self.guilds if g.shard_id == shard_id]
        await super().before_identify_hook(shard_id, initial=initial)

    async def on_shard_connect(self, shard_id: int) -> None:
        """A new session renews each server that the bot is in. discord.py keeps the others too."""
        before = self._before_session.pop(shard_id, [])
        self._left |= {guild.id for guild in before if self.get_guild(guild.id) is guild}
        await self.check_servers()

    async def on_guild_available(self, guild: discord.Guild) -> None:
        self._left.discard(guild.id)

    async def check_servers(self, left: Sequence[int] = ()) -> None:
        if presence := self._presence():
            services = self.dispatcher.services
            with suppress(StoreError):  # it is tried again every hour
                await services.settle()  # first, while the store still knows of those that it left
                await services.write(partial(services.servers.keep_only, *presence, left))

    async def on_message(self, message: discord.Message) -> None:
        if message.author.bot or message.is_system() or self.user is None or not self.admit():
            return
        if not callers.may_send(sending.own_permissions(message), message.channel):
            return
        # Typing the bot's name offers its own role too, and people pick either.
        role = message.guild and message.guild.self_role
        us = f"!?{self.user.id}" + (f"|&{role.id}" if role else "")
        line, mentions = re.subn(f"<@(?:{us})>[,:]?", " ", message.content)
        replied_to = getattr(message.reference and message.reference.resolved, "author", None)
        addressed = bool(mentions or (line and (replied_to == self.user or message.guild is None)))
        caller = callers.of_message(message, self.user)
        answer = await self.dispatcher.hear(caller, line, addressed=addressed)
        if answer and not answer.only_if_owed:
            await sending.reply(message, answer)

    async def on_interaction(self, interaction: discord.Interaction) -> None:
        if not ((message := interaction.message) and interaction.data):
            return
        custom_id = str(interaction.data.get("custom_id"))
        pressed = ButtonState.decode(custom_id, markup.voice_of(message.content))
        if not (pressed and self.admit()):
            return
        action, state = pressed
        caller = callers.of_interaction(interaction)
        if action is Action.REMOVE and caller.user == state.asker:
            with sending.logging_refusals():  # through the interaction, which needs no permission
                await interaction.response.defer()
                await interaction.delete_original_response()
        elif action is Action.REMOVE:
            await sending.respond_to_press(interaction, _not_yours())
        else:
            written = (message.edited_at or message.created_at).timestamp()
            posted = Posted(message.id, written, markup.text_of(message.content), state.edits)
            work = Work.QUIET if action in (Action.LIKE, Action.DISLIKE) else Work.ASKED
            press = partial(buttons.press, action, state, posted)
            await sending.respond_to_press(interaction, self.dispatcher.serve(caller, press, work))

    async def on_error(self, _event: str, /, *_args: Any, **_kwargs: Any) -> None:
        if error := sys.exception():
            log_failure(error)


class _Tree(app_commands.CommandTree[PrattleClient]):
    async def interaction_check(self, _interaction: discord.Interaction, /) -> bool:
        return self.client.admit()

    async def on_error(self, _interaction: discord.Interaction, error: Exception, /) -> None:
        log_failure(error.__cause__ or error)


async def _not_yours() -> Answer:
    return Answer("Only the person who asked for a reply can remove it.", private=True)
