"""Characters post as themselves, through one webhook a channel. Its token is never stored."""

import asyncio
import logging
import re
import time
from collections import defaultdict
from contextlib import suppress
from dataclasses import dataclass, field, replace

import aiohttp
import discord

from bot.calls import Answer, Caller, script
from bot.cast import IMITATION, Persona
from bot.gateway.messages import log_refusal, parts_of

log = logging.getLogger(__name__)
# discord.py waits out a rate limit, however long. A webhook's usual one lifts in 2 seconds.
_PATIENCE, _REST = 3, 30  # seconds: for one message; without the webhook after it has failed
_MAX_NAME, _TOO_MANY_WEBHOOKS = 80, 30007
_RESERVED = re.compile(r"(?i)c(?=lyde)|d(?=iscord)|e(?=veryone)|\bh(?=ere\b)")
_Home = discord.TextChannel | discord.ForumChannel | discord.VoiceChannel | discord.StageChannel


@dataclass
class _Stage:
    """One channel's, and its threads'."""

    webhook: discord.Webhook | None = None
    rests_until: float = 0
    finding: asyncio.Lock = field(default_factory=asyncio.Lock)  # so that only one is made


class Characters:
    def __init__(self, client: discord.Client) -> None:
        self._client = client
        self._stages: dict[int, _Stage] = defaultdict(_Stage)

    async def prepare(self, channel: int) -> str:
        """Says why they cannot post there, if they cannot."""
        if isinstance(home := self._home(channel), str):
            return home
        self._stages[home.id].webhook = None  # it may have been deleted
        try:
            async with asyncio.timeout(_PATIENCE):
                await self._webhook(home)
        except (discord.HTTPException, aiohttp.ClientError, OSError) as error:
            if getattr(error, "code", None) == _TOO_MANY_WEBHOOKS:
                return "that channel has as many webhooks as Discord allows"
            return "Discord would not give me a webhook just now"
        return ""

    async def post(self, caller: Caller, answer: Answer) -> Answer | None:
        """Returns whatever could not be posted, which is to be sent plainly."""
        if isinstance(home := self._home(caller.parent or caller.channel), str):
            return answer
        *earlier, last = answer.lines
        messages = [Answer(line.text, buttons=line.buttons) for line in earlier]
        messages.append(replace(answer, text=last.text))
        for done, (line, message) in enumerate(zip(answer.lines, messages, strict=True)):
            if not await self._send(home, caller, line.persona, message):
                return replace(answer, text=script(answer.lines[done:])) if done else answer
        return None

    async def review(self, server: discord.Guild) -> None:
        """Forget a webhook that has been moved, or it would post in the wrong channel."""
        for channel in server.channels:
            if (stage := self._stages.get(channel.id)) and stage.webhook:
                with suppress(discord.HTTPException):
                    if (await stage.webhook.fetch(prefer_auth=False)).channel_id != channel.id:
                        stage.webhook = None

    def forget(self, server: discord.Guild) -> None:
        for channel in server.channels:
            self._stages.pop(channel.id, None)

    def _home(self, channel_id: int) -> _Home | str:
        """The channel whose webhook serves, or why there is none."""
        if not self._client.intents.message_content:  # a reply to a character would arrive empty
            return "my host has not turned on the Message Content Intent"
        channel = self._client.get_channel(channel_id)
        home = channel.parent if isinstance(channel, discord.Thread) else channel
        if not isinstance(home, _Home):
            return "I know of no such channel that can have a webhook"
        if not home.permissions_for(home.guild.me).manage_webhooks:
            return "I lack the Manage Webhooks permission in that channel"
        if time.monotonic() < self._stages[home.id].rests_until:
            return "Discord is holding up that channel's webhook"
        return home

    async def _webhook(self, home: _Home) -> discord.Webhook:
        stage, us = self._stages[home.id], self._client.user
        async with stage.finding:
            if stage.webhook is None:
                own = [it for it in await home.webhooks() if it.token and it.user == us]
                stage.webhook = own[0] if own else await home.create_webhook(name="Prattle")
            return stage.webhook

    async def _send(self, home: _Home, caller: Caller, persona: Persona, message: Answer) -> bool:
        stage, parts = self._stages[home.id], parts_of(message, caller.user)
        if persona.picture:
            parts["avatar_url"] = persona.picture
        if caller.parent:
            parts["thread"] = discord.Object(caller.channel)
        try:
            async with asyncio.timeout(_PATIENCE):
                webhook = await self._webhook(home)
                await webhook.send(**parts, username=_username(persona), suppress_embeds=True)
        except discord.HTTPException as error:
            log_refusal(error)
            stage.webhook = None  # if it was deleted, the next reply makes another
            if error.status == 429 or error.status >= 500:
                stage.rests_until = time.monotonic() + _REST
        except (aiohttp.ClientError, OSError):
            log.warning("A webhook is slow or rate-limited. Replies are plain for %d s.", _REST)
            stage.rests_until = time.monotonic() + _REST
        else:
            return True
        return False


def _username(persona: Persona) -> str:
    """Discord refuses some words in a name, such as Clyde, but not with a hair space in them."""
    mark = f" ({IMITATION})" * persona.is_imitation
    name = _RESERVED.sub("\\g<0>\u200a", " ".join(persona.name.split()))
    return name[: _MAX_NAME - len(mark)] + mark
