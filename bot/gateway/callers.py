"""Who is asking, and where."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

import discord

from bot.calls import Caller
from bot.commands import older
from bot.commands.bylines import Byline, byline_in
from bot.markup import MENTION

Person = discord.User | discord.Member


def replied_to(message: discord.Message, client: discord.Client) -> Byline | None:
    """The byline of the message that it replies to, if that is ours or a character's."""
    earlier = message.reference and message.reference.resolved
    if not isinstance(earlier, discord.Message):
        return None
    buttons = (it for row in earlier.components for it in getattr(row, "children", ()))
    ids = (getattr(button, "custom_id", None) or "" for button in buttons)
    if earlier.author == client.user:
        return byline_in(ids) or older.byline_of(earlier.content)
    is_character = earlier.webhook_id and earlier.application_id in (None, client.application_id)
    return byline_in(ids) if is_character else None


def of_message(message: discord.Message, answering: Byline | None) -> Caller:
    author, answering = message.author, answering or Byline(0)
    people = {person.id: person.display_name for person in message.mentions}
    return replace(
        _caller(author, message.channel.id, message.channel, message.guild),
        manages_server=isinstance(author, discord.Member) and author.guild_permissions.manage_guild,
        names=_names(message.guild, [message.content]) | people,
        answering=answering.voice,
        generator=answering.generator,
    )


def of_interaction(interaction: discord.Interaction, typed: Iterable[str] = ()) -> Caller:
    allowed, channel, server = interaction.permissions, interaction.channel, interaction.guild
    data: Any = interaction.data or {}
    resolved = data.get("resolved", {})
    people = {
        int(id): resolved.get("members", {}).get(id, {}).get("nick")
        or user.get("global_name")
        or user["username"]
        for id, user in resolved.get("users", {}).items()
    }
    return replace(
        _caller(interaction.user, interaction.channel_id or 0, channel, server),
        manages_server=allowed.manage_guild,
        manages_messages=allowed.manage_messages,
        may_send=server is None or may_send(allowed, channel),
        names=_names(server, typed) | {interaction.user.id: interaction.user.display_name} | people,
    )


def may_send(allowed: discord.Permissions, channel: object) -> bool:
    if isinstance(channel, discord.Thread):
        return allowed.send_messages_in_threads and (allowed.manage_threads or not channel.locked)
    return allowed.send_messages


def _caller(who: Person, channel_id: int, channel: object, server: discord.Guild | None) -> Caller:
    return Caller(
        user=who.id,
        channel=channel_id,
        server=server.id if server else None,
        parent=getattr(channel, "parent_id", None),
        name=who.display_name,
        is_age_restricted=hasattr(channel, "is_nsfw") and channel.is_nsfw(),
        roles=tuple(role.id for role in getattr(who, "roles", ()) if role),
    )


def _names(server: discord.Guild | None, texts: Iterable[str]) -> dict[int, str]:
    """Of the roles that are mentioned, and of the channels that everyone can see."""
    names: dict[int, str] = {}
    if server is None:
        return names
    for id in map(int, MENTION.findall(" ".join(texts))):
        if role := server.get_role(id):
            names[id] = role.name
        elif channel := server.get_channel(id):
            is_open = channel.permissions_for(server.default_role).view_channel
            names[id] = channel.name if is_open else "somewhere"
    return names
