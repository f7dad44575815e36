"""Slash commands, made from the same definitions as the typed ones."""

import re
from collections.abc import Callable, Iterable
from functools import partial
from inspect import Parameter, Signature
from itertools import filterfalse, islice
from typing import Any

import discord
from discord import app_commands

from bot.commands.cast import VOICES
from bot.commands.command import Command
from bot.commands.generating import MODEL, VOICE
from bot.commands.options import Option
from bot.dispatcher import Dispatcher
from bot.gateway import callers, sending
from engine.models.catalog import Catalog
from engine.models.names import speaker_key
from engine.models.voices import all_shares

_MAX_CHOICES, _MAX_CHOICE = 25, 100


def _models(catalog: Catalog, typed: str) -> Iterable[str]:
    return (name for name in catalog.names() if typed.casefold() in name.casefold())


def _voices(catalog: Catalog, typed: str, separators: str) -> Iterable[str]:
    """The last of several voices is completed, and those before it are kept."""
    last = re.split(f"[{separators}]", typed)[-1]
    wanted = speaker_key(last)
    for share in all_shares(catalog, None):
        if wanted in speaker_key(f"{share.name} {share.speaker.name if share.speaker else ''}"):
            yield typed.removesuffix(last) + share.name


_COMPLETIONS: dict[str, Callable[[Catalog, str], Iterable[str]]] = {
    MODEL.name: _models,
    VOICE.name: partial(_voices, separators="+"),
    VOICES.name: partial(_voices, separators="+ "),
}


def build(command: Command, dispatcher: Dispatcher) -> app_commands.Command[Any, ..., None]:
    async def callback(interaction: discord.Interaction, **given: object) -> None:
        values = {name: str(value) for name, value in given.items() if value is not None}
        caller = callers.of_interaction(interaction, values.values())
        work = dispatcher.run(caller, command, lambda: values)
        await sending.respond(interaction, work, private=command.private)

    def suggester(complete: Callable[[Catalog, str], Iterable[str]]) -> Any:
        async def suggest(
            interaction: discord.Interaction, typed: str
        ) -> list[app_commands.Choice[str]]:
            caller = callers.of_interaction(interaction)
            if not (catalog := await dispatcher.catalog_for_suggestions(caller)):
                return []
            names = (name for name in complete(catalog, typed) if len(name) <= _MAX_CHOICE)
            is_blocked = dispatcher.blocklist(caller).finds
            shown = islice(filterfalse(is_blocked, names), _MAX_CHOICES)
            return [app_commands.Choice(name=name, value=name) for name in shown]

        return suggest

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
    for option in command.options:
        if complete := _COMPLETIONS.get(option.name):
            slash.autocomplete(option.name)(suggester(complete))
    if command.for_managers:  # hides it from others; the dispatcher is what refuses them
        slash.default_permissions = discord.Permissions(manage_guild=True)
    return slash


def _parameter(option: Option) -> Parameter:
    ranged: Any = app_commands.Range
    kind = ranged[option.kind, *option.bounds] if option.bounds else option.kind
    return Parameter(option.name, Parameter.KEYWORD_ONLY, default=None, annotation=kind)
