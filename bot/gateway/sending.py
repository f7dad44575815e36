"""The one place that sends: no pings, no previews, and every interaction acknowledged in time."""

import asyncio
import io
import logging
from collections.abc import Coroutine, Iterator
from contextlib import contextmanager
from typing import Any

import discord

from bot import markup
from bot.button_state import Action
from bot.calls import Answer
from bot.commands.buttons import offered

log = logging.getLogger(__name__)
_DEFER_AFTER = 1.0  # seconds, of the 3 that Discord allows; a quick answer saves the round trip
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
    return message.channel.permissions_for(message.guild.me)


async def reply(message: discord.Message, answer: Answer) -> None:
    allowed = own_permissions(message)
    parts = _parts(answer, message.author.id, message.guild is not None, allowed.attach_files)
    if allowed.read_message_history:
        parts["reference"] = message.to_reference(fail_if_not_exists=False)  # it may be deleted
    with logging_refusals():
        await message.channel.send(**parts)


async def respond(
    interaction: discord.Interaction, work: Coroutine[Any, Any, Answer], *, private: bool
) -> None:
    """`private`: the answer is known beforehand to be for the caller alone."""
    task = asyncio.create_task(work)
    with logging_refusals():
        if not (await asyncio.wait([task], timeout=_DEFER_AFTER))[0]:
            await interaction.response.defer(thinking=True, ephemeral=private)
        answer = await task
        parts = _parts(
            answer, interaction.user.id, interaction.guild_id is not None, can_attach=True
        )
        if not interaction.response.is_done():
            await interaction.response.send_message(**parts, ephemeral=answer.private)
        elif answer.private and not private:
            # The first follow-up would take the place of the public "thinking", and be public too.
            await interaction.edit_original_response(content="…")
            await interaction.followup.send(**parts, ephemeral=True)
            await interaction.delete_original_response()
        else:
            await interaction.followup.send(**parts, ephemeral=answer.private)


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
