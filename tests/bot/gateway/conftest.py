"""The real client in a simulated Discord, with the engine in the same process."""

import time
from contextlib import AsyncExitStack

import discord
import pytest
import simcord
from simcord.http.routes import interactions
from simcord.results import to_discord_message

from bot.dispatcher import Dispatcher
from bot.gateway.client import PrattleClient
from bot.gateway.sending import InteractionOutlet
from bot.services import Services
from engine.serving.local import LocalClient
from engine.settings import Settings


class World:
    def __init__(self, env, new_client):
        self.env, self._new_client = env, new_client
        self.server = env.create_guild()
        self.channel = self.server.create_text_channel("general")
        self.ada, self.bo = (
            self.server.add_member(env.create_user(name)) for name in ("ada", "bo")
        )
        self.admin = self.manager_of(self.server)

    def manager_of(self, server):
        role = server.create_role("managers", permissions=discord.Permissions(manage_guild=True))
        return server.add_member(self.env.create_user("admin"), roles=[role])

    async def say(self, text, who=None, where=None, **options):
        """The bot's answer to a message, if it gives one."""
        where = where or self.channel
        sent = await (who or self.ada).send(where, text, **options)
        return None if where.last_message.id == sent.id else where.last_message

    async def slash(self, name, who=None, where=None, **options):
        return shown(await (who or self.ada).slash(where or self.channel, name, **options))

    async def click(self, message, label, who=None):
        return shown(await (who or self.ada).click(message, label=label))

    def now(self, message):
        """A message as it stands after edits; none once it is deleted."""
        channel = self.env.backend.messages[message.channel.id]
        return message.id in channel and to_discord_message(self.env, channel[message.id])

    async def config(self, line, where=None):
        return (await self.say(f"!config {line}", self.admin, where)).content

    async def thread_in(self, parent):
        channel = self.env.bot.get_channel(parent.id)
        is_forum = isinstance(channel, discord.ForumChannel)
        how = {"content": "."} if is_forum else {"type": discord.ChannelType.public_thread}
        await channel.create_thread(name="t", **how)
        await self.env.settle()
        return parent.threads[-1]

    def moderator(self):
        allowed = discord.Permissions(manage_messages=True)
        role = self.server.create_role("mods", permissions=allowed)
        return self.server.add_member(self.env.create_user("mod"), roles=[role])

    async def restart(self):
        await self.env.restart_bot(self._new_client())


def shown(result):
    """The message that an interaction ended in, whether or not it was deferred."""
    return result.followups[-1] if result.followups else result.response


@pytest.fixture
def be_slow(monkeypatch):
    """simcord's clock stands still while the bot works, so no answer is ever late by itself."""

    async def too_late(outlet, work):
        await outlet._defer()
        return await work

    return lambda: monkeypatch.setattr(InteractionOutlet, "in_time", too_late)


def as_an_application_s(monkeypatch):
    """simcord's webhooks are a person's: they take no buttons, and know no threads."""
    post = interactions.bot_message

    def in_thread(context, channel, **options):
        return post(context, int(context.params.get("thread_id", channel)), **options)

    monkeypatch.setattr(interactions, "_incoming_webhook_body", lambda it: (it.body(), True))
    monkeypatch.setattr(interactions, "bot_message", in_thread)


@pytest.fixture
async def open_world(embedded, monkeypatch):
    as_an_application_s(monkeypatch)
    async with AsyncExitStack() as stack:

        async def start(reads_content=True, **settings):
            def new_client():
                services = Services(Settings(**settings), embedded, LocalClient(embedded, 64))
                stack.push_async_callback(services.aclose)
                return PrattleClient(
                    Dispatcher(services, settings.get("cooldown", 0)), reads_content=reads_content
                )

            env = simcord.Env(new_client(), shard_count=1, settle_timeout=30)
            await env.start()
            monkeypatch.setattr(time, "time", lambda: env.now().timestamp())  # as its ids say
            stack.callback(env.raise_errors)
            stack.push_async_callback(env.shutdown)
            return World(env, new_client)

        yield start
