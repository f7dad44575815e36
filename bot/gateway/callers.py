"""Who is asking, and where."""

import discord

from bot.calls import Caller


def of_message(message: discord.Message) -> Caller:
    author, server = message.author, message.guild
    manages = isinstance(author, discord.Member) and author.guild_permissions.manage_guild
    parent = getattr(message.channel, "parent_id", None)
    return Caller(author.id, message.channel.id, server.id if server else None, parent, manages)


def of_interaction(interaction: discord.Interaction) -> Caller:
    parent = getattr(interaction.channel, "parent_id", None)
    allowed, server = interaction.permissions, interaction.guild_id
    sends = server is None or may_send(allowed, interaction.channel)
    channel = interaction.channel_id or 0
    return Caller(interaction.user.id, channel, server, parent, allowed.manage_guild, sends)


def may_send(allowed: discord.Permissions, channel: object) -> bool:
    if isinstance(channel, discord.Thread):
        return allowed.send_messages_in_threads and (allowed.manage_threads or not channel.locked)
    return allowed.send_messages
