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
    manages = interaction.permissions.manage_guild
    return Caller(
        interaction.user.id, interaction.channel_id or 0, interaction.guild_id, parent, manages
    )
