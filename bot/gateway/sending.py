"""The one place that sends: no pings, no previews, and every interaction acknowledged in time."""

import asyncio
import io
import logging
from collections.abc import Awaitable, Callable, Coroutine, Iterator
from contextlib import contextmanager
from typing import Any

import discord

from bot import markup
from bot.button_state import Action
from bot.calls import Answer
from bot.commands.buttons import offered

log = logging.getLogger(__name__)
_DEFER_AFTER = 1.0  # seconds, of the 3 that Discord allows; a quick answer saves the round trip
Pending = Coroutine[Any, Any, Answer]
_LABELS = {
    Action.AGAIN: "Again",
    Action.CONTINUE: "Continue",
    Action.LIKE: "👍",
    Action.DISLIKE: "👎",
    Action.REMOVE: "Remove",
}


def own_permissions(message: discord.Message) -> discord.Permissions:
    if message.guild is None:
        return discord.Permissions.all()
    if isinstance(message.channel, discord.PartialMessageable):  # not known, so worth a try
        return discord.Permissions(send_messages=True)
    return message.channel.permissions_for(message.guild.me)


async def reply(message: discord.Message, answer: Answer) -> None:
    allowed = own_permissions(message)
    parts = _parts(answer, message.author.id, message.guild is not None, allowed.attach_files)
    if allowed.read_message_history:
        parts["reference"] = message.to_reference(fail_if_not_exists=False)  # it may be deleted
    with logging_refusals():
        await message.channel.send(**parts)


async def respond(interaction: discord.Interaction, work: Pending, *, private: bool) -> None:
    """`private`: the answer is known beforehand to be for the caller alone."""
    with logging_refusals():
        answer = await _in_time(
            work, lambda: interaction.response.defer(thinking=True, ephemeral=private)
        )
        # The first follow-up takes the place of "thinking", and is public if that was.
        stands_apart = interaction.response.is_done() and answer.private and not private
        if stands_apart:
            await interaction.edit_original_response(content="…")
        await _send(interaction, answer)
        if stands_apart:
            await interaction.delete_original_response()


async def respond_to_press(interaction: discord.Interaction, work: Pending) -> None:
    with logging_refusals():
        answer = await _in_time(work, interaction.response.defer)
        if not answer.replaces:
            await _send(interaction, answer)
            return
        parts = _interaction_parts(interaction, answer)
        if interaction.response.is_done():
            del parts["suppress_embeds"]  # this kind of edit leaves the message's flags alone
            await interaction.edit_original_response(**parts)
        else:
            await interaction.response.edit_message(**parts)


async def _in_time(work: Pending, defer: Callable[[], Awaitable[object]]) -> Answer:
    task = asyncio.create_task(work)
    if not (await asyncio.wait([task], timeout=_DEFER_AFTER))[0]:
        await defer()
    return await task


async def _send(interaction: discord.Interaction, answer: Answer) -> None:
    parts = _interaction_parts(interaction, answer)
    if interaction.response.is_done():
        await interaction.followup.send(**parts, ephemeral=answer.private)
    else:
        await interaction.response.send_message(**parts, ephemeral=answer.private)


def _interaction_parts(interaction: discord.Interaction, answer: Answer) -> dict[str, Any]:
    return _parts(answer, interaction.user.id, interaction.guild_id is not None, can_attach=True)


@contextmanager
def logging_refusals() -> Iterator[None]:
    """A missing permission or a deleted channel is the server's affair, not a crash."""
    try:
        yield
    except discord.HTTPException as error:
        log.warning("Discord refused a request: HTTP %s, code %s.", error.status, error.code)


def _parts(answer: Answer, asker: int, in_server: bool, can_attach: bool) -> dict[str, Any]:
    parts: dict[str, Any] = {
        "content": markup.content(answer, asker),
        "allowed_mentions": discord.AllowedMentions.none(),
        "suppress_embeds": True,
    }
    if answer.picture and can_attach:
        parts["file"] = discord.File(io.BytesIO(answer.picture), "temperature.png")
    if answer.buttons:
        view = parts["view"] = discord.ui.View(timeout=None)
        for action in offered(answer.buttons, in_server=in_server):
            view.add_item(
                discord.ui.Button(label=_LABELS[action], custom_id=answer.buttons.encode(action))
            )
        view.stop()  # presses are routed by their ids, so discord.py need not remember the view
    return parts
