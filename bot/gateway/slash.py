"""Slash commands, made from the same definitions as the typed ones."""

import asyncio
from inspect import Parameter, Signature
from typing import Any

import discord
from discord import app_commands

from bot.commands.command import Command
from bot.commands.generating import MODEL
from bot.commands.options import Option
from bot.dispatcher import Dispatcher
from bot.gateway import callers, sending
from engine.errors import PrattleError

_MAX_CHOICES = 25
_SUGGEST_SECONDS = 2


def build(command: Command, dispatcher: Dispatcher) -> app_commands.Command[Any, ..., None]:
    async def callback(interaction: discord.Interaction, **given: object) -> None:
        values = {name: str(value) for name, value in given.items() if value is not None}
        work = dispatcher.run(callers.of_interaction(interaction), command, lambda: values)
        await sending.respond(interaction, work, private=command.private)

    async def suggest(
        _interaction: discord.Interaction, typed: str
    ) -> list[app_commands.Choice[str]]:
        try:
            catalog = await asyncio.wait_for(dispatcher.services.catalog(), _SUGGEST_SECONDS)
        except (PrattleError, TimeoutError):
            return []
        names = [name for name in catalog.names() if typed.casefold() in name.casefold()]
        return [app_commands.Choice(name=name, value=name) for name in names[:_MAX_CHOICES]]

    # discord.py reads a command's options from its callback's signature.
    first = Parameter(
        "interaction", Parameter.POSITIONAL_OR_KEYWORD, annotation=discord.Interaction
    )
    callback.__signature__ = Signature([first, *map(_parameter, command.options)])  # type: ignore[attr-defined]
    app_commands.describe(**{option.name: option.summary for option in command.options})(callback)
    for option in command.options:
        if option.choices:
            choices = [app_commands.Choice(name=name, value=name) for name in option.choices]
            app_commands.choices(**{option.name: choices})(callback)
    slash = app_commands.Command[Any, ..., None](
        name=command.name, description=command.summary, callback=callback
    )
    if MODEL in command.options:
        slash.autocomplete(MODEL.name)(suggest)
    if command.for_managers:  # hides it from others; the dispatcher is what refuses them
        slash.default_permissions = discord.Permissions(manage_guild=True)
    return slash


def _parameter(option: Option) -> Parameter:
    ranged: Any = app_commands.Range
    kind = ranged[option.kind, *option.bounds] if option.bounds else option.kind
    return Parameter(option.name, Parameter.KEYWORD_ONLY, default=None, annotation=kind)
