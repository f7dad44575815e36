"""The Discord client: events in, to the dispatcher, answers out."""

import asyncio
import logging
import re
import sys
from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import partial
from typing import Any

import discord
from discord import app_commands

from bot import markup
from bot.buttons import Press
from bot.calls import Answer
from bot.commands import COMMANDS, older
from bot.commands.command import Command
from bot.dispatcher import Dispatcher
from bot.gateway import callers, slash
from bot.gateway.characters import Characters
from bot.gateway.messages import logging_refusals
from bot.gateway.sending import InteractionOutlet, MessageOutlet, Outlet, own_permissions
from bot.servers.settings import Presence
from engine.errors import StoreError, log_failure

log = logging.getLogger(__name__)


class PrattleClient(discord.AutoShardedClient):
    def __init__(self, dispatcher: Dispatcher, *, reads_content: bool) -> None:
        direct = dispatcher.services.settings.direct_messages
        intents = discord.Intents(
            guilds=True,
            guild_messages=True,
            dm_messages=direct,
            webhooks=True,
            message_content=reads_content,
        )
        super().__init__(intents=intents, max_messages=None)  # no message is kept, even in memory
        self.dispatcher, self.reads_messages = dispatcher, reads_content
        self._characters = Characters(self)
        self._accepting = True
        self._before_session: dict[int | None, list[discord.Guild]] = {}
        self._left: set[int] = set()  # servers that it left during a disconnect
        self.unfinished: set[asyncio.Task[Any]] = set()
        contexts = app_commands.AppCommandContext(guild=True, dm_channel=direct)
        installs = app_commands.AppInstallationType(guild=True, user=False)
        self.tree = _Tree(self, allowed_contexts=contexts, allowed_installs=installs)
        for command in COMMANDS.values():
            self.tree.add_command(slash.build(command, self._on_command, dispatcher))
        dispatcher.services.venue = self

    def admit(self) -> bool:
        """Take on the current task as work that a shutdown waits for, unless one has begun."""
        if self._accepting and (task := asyncio.current_task()):
            self.unfinished.add(task)
            task.add_done_callback(self.unfinished.discard)
        return self._accepting

    def wind_down(self) -> None:
        """Take on no more work, and let each quiz say its last."""
        self._accepting = False
        for game in self.dispatcher.services.games.values():
            game.call("I am being restarted, so the quiz ends here.")

    async def prepare_characters(self, channel: int) -> str:
        return await self._characters.prepare(channel)

    def presence(self) -> Presence | None:
        if not (self.user and self.is_ready()):
            return None
        return Presence(self.user.id, {guild.id for guild in self.guilds} - self._left)

    async def setup_hook(self) -> None:
        with logging_refusals():
            await self.tree.sync()

    async def on_ready(self) -> None:
        log.info("Bot is ready. Servers: %d.", len(self.guilds))
        await self.check_servers()

    async def on_guild_join(self, guild: discord.Guild) -> None:
        self._left.discard(guild.id)
        await self.check_servers()

    async def on_guild_remove(self, guild: discord.Guild) -> None:
        self._characters.forget(guild)
        await self.check_servers(left=[guild.id])

    async def on_webhooks_update(self, channel: discord.abc.GuildChannel) -> None:
        await self._characters.review(channel.guild)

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
        if presence := self.presence():
            services = self.dispatcher.services
            with suppress(StoreError):  # it is tried again every hour
                await services.settle()  # first, while the store still knows of those that it left
                await services.write(partial(services.servers.keep_only, *presence, left))

    async def on_message(self, message: discord.Message) -> None:
        if message.author.bot or message.webhook_id or message.is_system():
            return
        if self.user is None or not self.admit():
            return
        if not callers.may_send(own_permissions(message), message.channel):
            return
        # Typing the bot's name offers its own role too, and people pick either.
        role = message.guild and message.guild.self_role
        us = f"!?{self.user.id}" + (f"|&{role.id}" if role else "")
        line, mentions = re.subn(f"<@(?:{us})>[,:]?", " ", message.content)
        answering = callers.replied_to(message, self)
        addressed = bool(mentions or (line and (answering or message.guild is None)))
        caller = callers.of_message(message, answering)
        if answer := await self.dispatcher.hear(caller, line, addressed=addressed):
            await self._deliver(MessageOutlet(message, caller, self._characters), answer)

    async def on_interaction(self, interaction: discord.Interaction) -> None:
        if not ((message := interaction.message) and interaction.data and self.admit()):
            return
        press = Press(
            id=older.upgraded(str(interaction.data.get("custom_id")), message.content),
            message=message.id,
            written=(message.edited_at or message.created_at).timestamp(),
            text=markup.text_of(message.content),
            in_character=message.author != self.user,
        )
        caller = callers.of_interaction(interaction)
        outlet = InteractionOutlet(interaction, caller, self._characters)
        await self._deliver(outlet, await outlet.in_time(self.dispatcher.press(caller, press)))

    async def _on_command(
        self, interaction: discord.Interaction, command: Command, values: Mapping[str, str]
    ) -> None:
        caller = callers.of_interaction(interaction, values.values())
        outlet = InteractionOutlet(interaction, caller, self._characters, private=command.private)
        work = self.dispatcher.run(caller, command, lambda: values)
        await self._deliver(outlet, await outlet.in_time(work))

    async def _deliver(self, outlet: Outlet, answer: Answer) -> None:
        """An answer that opens a game is followed by the rest of it, for as long as that can be."""
        game = answer.game
        try:
            with logging_refusals():
                await outlet.send(answer)
                while answer.game:
                    await answer.game.wait()
                    answer = await self.dispatcher.advance(outlet.caller, answer.game)
                    await outlet.send(answer)
        finally:
            if game:
                del self.dispatcher.services.games[outlet.caller.channel]

    async def on_error(self, _event: str, /, *_args: Any, **_kwargs: Any) -> None:
        if error := sys.exception():
            log_failure(error)


class _Tree(app_commands.CommandTree[PrattleClient]):
    async def interaction_check(self, _interaction: discord.Interaction, /) -> bool:
        return self.client.admit()

    async def on_error(self, _interaction: discord.Interaction, error: Exception, /) -> None:
        log_failure(error.__cause__ or error)
