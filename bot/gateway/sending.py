"""Getting answers to where they were asked for, with every interaction acknowledged in time."""

import asyncio
import io
from abc import ABC, abstractmethod
from collections.abc import Coroutine
from typing import Any

import discord
from discord.http import handle_message_parameters
from discord.webhook.async_ import async_context

from bot.calls import Answer, Caller, Effect
from bot.gateway.characters import Characters
from bot.gateway.messages import logging_refusals, parts_of

_DEFER_AFTER = 1.0  # seconds, of the 3 that Discord allows; a quick answer saves the round trip


def own_permissions(message: discord.Message) -> discord.Permissions:
    if message.guild is None:
        return discord.Permissions.all()
    if isinstance(message.channel, discord.PartialMessageable):  # not known, so worth a try
        return discord.Permissions(send_messages=True)
    return message.channel.permissions_for(message.guild.me)


class Outlet(ABC):
    """Takes all the answers to one message, command or press."""

    def __init__(self, caller: Caller, characters: Characters) -> None:
        self.caller, self._characters = caller, characters

    @abstractmethod
    async def send(self, answer: Answer) -> None: ...

    async def _in_character(self, answer: Answer) -> Answer | None:
        """Returns what is left to send plainly."""
        return await self._characters.post(self.caller, answer) if answer.lines else answer

    def _parts(self, answer: Answer) -> dict[str, Any]:
        return parts_of(answer, self.caller.user)


class MessageOutlet(Outlet):
    def __init__(self, message: discord.Message, caller: Caller, characters: Characters) -> None:
        super().__init__(caller, characters)
        self._channel, self._allowed = message.channel, own_permissions(message)
        self._reference = message.to_reference(fail_if_not_exists=False)  # it may be deleted
        self._last: discord.Message | None = None

    async def send(self, answer: Answer) -> None:
        if answer.effect is Effect.REPLACE and self._last:
            await self._last.edit(**self._parts(answer), suppress=True)
        elif not answer.only_if_owed and (plain := await self._in_character(answer)):
            parts = self._parts(plain)
            if self._allowed.attach_files:
                parts["files"] = _files(plain)
            if self._allowed.read_message_history and not self._last:
                parts["reference"] = self._reference
            self._last = await self._channel.send(**parts, suppress_embeds=True)


class InteractionOutlet(Outlet):
    def __init__(
        self,
        interaction: discord.Interaction,
        caller: Caller,
        characters: Characters,
        *,
        private: bool = False,
    ) -> None:
        """`private`: the answer is known beforehand to be for the caller alone."""
        super().__init__(caller, characters)
        self._interaction, self._private = interaction, private
        self._is_thinking = False  # whether a placeholder stands where the answer will
        self._followup: discord.WebhookMessage | None = None

    async def in_time(self, work: Coroutine[Any, Any, Answer]) -> Answer:
        task = asyncio.create_task(work)
        if not (await asyncio.wait([task], timeout=_DEFER_AFTER))[0]:
            with logging_refusals():
                await self._defer()
        return await task

    async def send(self, answer: Answer) -> None:
        if answer.effect is Effect.REPLACE:
            await self._replace(answer)
            return
        if answer.lines or answer.effect is not Effect.POST:
            await self._defer()
        if answer.effect is Effect.REMOVE:  # through the interaction, which needs no permission
            await self._interaction.delete_original_response()
        elif answer.effect is Effect.POST and (plain := await self._in_character(answer)):
            await self._post(plain)
        elif self._is_thinking:  # a response cannot take a name, so a character spoke instead
            await self._interaction.delete_original_response()

    async def _defer(self) -> None:
        if not self._interaction.response.is_done():
            is_command = self._interaction.type is discord.InteractionType.application_command
            await self._interaction.response.defer(thinking=is_command, ephemeral=self._private)
            self._is_thinking = is_command

    async def _post(self, answer: Answer) -> None:
        interaction, parts = self._interaction, self._parts(answer)
        parts |= {"files": _files(answer), "ephemeral": answer.private, "suppress_embeds": True}
        is_thinking, self._is_thinking = self._is_thinking, False
        if not interaction.response.is_done():
            await interaction.response.send_message(**parts)
        elif not is_thinking:
            self._followup = await interaction.followup.send(**parts, wait=True)
        elif self._private or not answer.private:
            await self._edit_original(answer)
        else:  # the placeholder is public, and a follow-up would take its place
            await self._edit_original(Answer())
            await interaction.followup.send(**parts)
            await interaction.delete_original_response()

    async def _replace(self, answer: Answer) -> None:
        if self._followup:
            await self._followup.edit(**self._parts(answer))
        elif self._interaction.response.is_done():
            await self._edit_original(answer)
        else:
            await self._interaction.response.edit_message(
                **self._parts(answer), suppress_embeds=True
            )

    async def _edit_original(self, answer: Answer) -> None:
        """discord.py's `edit_original_response` has no way to suppress previews."""
        interaction, flags = self._interaction, discord.MessageFlags(suppress_embeds=True)
        parts = self._parts(answer)
        with handle_message_parameters(**parts, attachments=_files(answer), flags=flags) as body:
            await async_context.get().edit_original_interaction_response(
                interaction.application_id,
                interaction.token,
                session=interaction.followup.session,
                payload=body.payload,
                multipart=body.multipart,
                files=body.files,
            )


def _files(answer: Answer) -> list[discord.File]:
    return [discord.File(io.BytesIO(answer.picture), "temperature.png")] if answer.picture else []
