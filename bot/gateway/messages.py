"""An answer as discord.py's arguments. Nothing that is built here pings or shows a preview."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import discord

from bot import markup
from bot.calls import Answer

log = logging.getLogger(__name__)
_MAX_LABEL = 80


def parts_of(answer: Answer, asker: int) -> dict[str, Any]:
    """What sending and editing share. Each has its own way to suppress previews."""
    view = discord.ui.View(timeout=None)
    for button in answer.buttons:
        if button.room >= 0:
            label = button.label[:_MAX_LABEL]
            view.add_item(discord.ui.Button(label=label, custom_id=button.id, row=button.row))
    view.stop()  # presses are routed by their ids, so discord.py need not remember the view
    content = markup.content(answer, asker)
    return {"content": content, "allowed_mentions": discord.AllowedMentions.none(), "view": view}


def log_refusal(error: discord.HTTPException) -> None:
    """Not its text or its address, which may hold a member's words or a webhook's token."""
    log.warning("Discord refused a request: HTTP %s, code %s.", error.status, error.code)


@contextmanager
def logging_refusals() -> Iterator[None]:
    """A missing permission or a deleted channel is the server's affair, not a crash."""
    try:
        yield
    except discord.HTTPException as error:
        log_refusal(error)
