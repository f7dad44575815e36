"""The real client in a simulated Discord, with the engine in the same process."""

import time
from contextlib import AsyncExitStack

import discord
import pytest
import simcord

from bot.dispatcher import Dispatcher
from bot.gateway.client import PrattleClient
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

    async def restart(self):
        await self.env.restart_bot(self._new_client())


def shown(result):
    """The message that an interaction ended in, whether or not it was deferred."""
    return result.followups[-1] if result.followups else result.response


@pytest.fixture
async def open_world(embedded, monkeypatch):
    async with AsyncExitStack() as stack:

        async def start(**settings):
            def new_client():
                services = Services(Settings(**settings), embedded, LocalClient(embedded, 64))
                stack.push_async_callback(services.aclose)
                return PrattleClient(
                    Dispatcher(services, settings.get("cooldown", 0)), reads_content=True
                )

            env = simcord.Env(new_client(), shard_count=1, settle_timeout=30)
            await env.start()
            monkeypatch.setattr(time, "time", env.now().timestamp)  # as the ids of its messages say
            stack.callback(env.raise_errors)
            stack.push_async_callback(env.shutdown)
            return World(env, new_client)

        yield start
