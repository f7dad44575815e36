"""Slash commands, made from the same definitions as the typed ones."""

import re
from collections.abc import Awaitable, Callable, Iterable, Mapping
from functools import partial
from inspect import Parameter, Signature
from itertools import islice
from typing import Any

import discord
from discord import app_commands

from bot.cast import Cast
from bot.commands.command import Command
from bot.commands.options import Option
from bot.commands.requests import MODEL, VOICE
from bot.commands.scenes import VOICES
from bot.dispatcher import Dispatcher
from bot.gateway import callers
from engine.models.names import speaker_key

_MAX_CHOICES, _MAX_CHOICE = 25, 100
_Run = Callable[[discord.Interaction, Command, Mapping[str, str]], Awaitable[None]]
_Complete = Callable[[Cast, str], Iterable[tuple[str, str]]]  # what to show, and to fill in


def _models(cast: Cast, typed: str) -> Iterable[tuple[str, str]]:
    return ((name, name) for name in cast.catalog.names() if typed.casefold() in name.casefold())


def _voices(cast: Cast, typed: str, separators: str) -> Iterable[tuple[str, str]]:
    """The last of several voices is completed, and those before it are kept."""
    last = re.split(f"[{separators}]", typed)[-1]
    before, wanted = typed.removesuffix(last), speaker_key(last)
    for share in cast.shares:
        if wanted in speaker_key(share.name) or wanted in speaker_key(cast.title(share)):
            yield before + cast.label(share.name), before + share.name


_COMPLETIONS: dict[str, _Complete] = {
    MODEL.name: _models,
    VOICE.name: partial(_voices, separators="+"),
    VOICES.name: partial(_voices, separators="+ "),
}


def build(
    command: Command, run: _Run, dispatcher: Dispatcher
) -> app_commands.Command[Any, ..., None]:
    async def callback(interaction: discord.Interaction, **given: object) -> None:
        values = {name: str(value) for name, value in given.items() if value is not None}
        await run(interaction, command, values)

    def suggester(complete: _Complete) -> Any:
        async def suggest(
            interaction: discord.Interaction, typed: str
        ) -> list[app_commands.Choice[str]]:
            caller = callers.of_interaction(interaction)
            if not (cast := await dispatcher.cast_for_suggestions(caller)):
                return []
            is_blocked = dispatcher.blocklist(caller).finds
            choices = (
                app_commands.Choice(name=shown, value=value)
                for shown, value in complete(cast, typed)
                if max(len(shown), len(value)) <= _MAX_CHOICE and not is_blocked(shown)
            )
            return list(islice(choices, _MAX_CHOICES))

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
