"""`config`: a server's settings, and what its votes have taught."""

from collections.abc import Iterable
from dataclasses import replace

from bot.calls import Answer, Call
from bot.commands.command import Command
from bot.commands.config import channel, server, voices
from bot.commands.config.setting import CHANNEL, DEFAULT, Setting, Typed, ids
from bot.commands.options import Option, meant
from bot.servers.settings import ServerSettings
from bot.services import Services
from engine.errors import PrattleError, did_you_mean
from engine.inspection.display import visible
from engine.requests import VoteFactors

_SHOWN = 8  # of the most liked transitions, and of the least
_SETTINGS = {it.name: it for it in (*channel.SETTINGS, *voices.SETTINGS, *server.SETTINGS)}
_SETTING = Option("setting", "What to change", choices=(*_SETTINGS, "votes"), positional=True)
_VALUE = Option(
    "value", f"Its new value, or {DEFAULT}; for votes, a model or reset", positional=True
)
_DETAILS = [
    *((f"{it.name} {it.example}", it.summary) for it in _SETTINGS.values()),
    ("votes [NAME]", "Show what votes have taught"),
    ("votes reset", "Forget them all"),
    (f"SETTING {DEFAULT}", "Undo a setting"),
]


async def _config(services: Services, call: Call) -> Answer:
    if (server_id := call.caller.server) is None:
        raise PrattleError("Settings belong to a server, so config works only there.")
    name, _, value = call.values.get(_SETTING.name, "").partition("=")
    name, value = meant(name), f"{value} {call.values.get(_VALUE.name, '')}".strip()
    if name == "votes" and value.lower() == "reset":
        await services.write(lambda: services.ballots.reset(server_id))
        return Answer("This server's votes are forgotten.")
    if name == "votes":
        return await _taught(services, call, value or None)
    if not name:
        here = await _state(services, call, channel.SETTINGS)
        everywhere = await _state(services, call, (*voices.SETTINGS, *server.SETTINGS))
        text = f"In this channel\n{here}\n\nIn this server\n{everywhere}"
        return Answer(text, channels=call.server.channels)
    if name not in _SETTINGS:
        hint = did_you_mean(name, _SETTING.choices) or f" There are: {', '.join(_SETTING.choices)}."
        raise PrattleError(f"There is no such setting.{hint}")
    return await _change(services, call, server_id, _SETTINGS[name], value)


async def _change(
    services: Services, call: Call, server_id: int, setting: Setting, value: str
) -> Answer:
    """A channel's setting is for the one that is mentioned, or else for this one."""
    named = ids(CHANNEL, value) if setting in channel.SETTINGS else ()
    if len(named) > 1:
        raise PrattleError("Mention one channel at a time.")
    if named:
        value = CHANNEL.sub("", value).strip()
    if named and named[0] != call.caller.channel:
        call = replace(call, caller=replace(call.caller, channel=named[0], parent=None))
    if not value:
        raise PrattleError(f"Give it a value, as in config {setting.name} {setting.example}")

    def edit(old: ServerSettings) -> dict[str, object]:
        if setting.has_default and value.lower() == DEFAULT:
            return {setting.field: getattr(services.servers.defaults, setting.field)}
        return {setting.field: setting.read(Typed(value, old, call))}

    new = await services.write(lambda: services.servers.change(server_id, edit))
    call = replace(call, server=new, cast=await services.cast(call.caller, new))
    text = f"{await _state(services, call, [setting])}\n{setting.remark}".rstrip()
    return Answer(text, channels=new.channels if setting.field == "channels" else ())


async def _state(services: Services, call: Call, settings: Iterable[Setting]) -> str:
    """A line for each, and one for anything that keeps it from working."""
    lines = []
    for setting in settings:
        lines += [setting.show(call), setting.obstacle and await setting.obstacle(services, call)]
    return "\n".join(dict.fromkeys(filter(None, lines)))


async def _taught(services: Services, call: Call, model: str | None) -> Answer:
    reply = await services.ask(call, VoteFactors(model=model, top=_SHOWN))
    assert reply.taught
    table = [f"×{factor:<6.2f} {visible(step)[:60]}" for step, factor in reply.taught.factors]
    text = f"Votes here have adjusted {reply.taught.adjusted:,} transitions of {reply.model}."
    return Answer(text, table="\n".join(table))


COMMAND = Command(
    "config",
    "Show or change this server's settings. It needs Manage Server.",
    _config,
    (_SETTING, _VALUE),
    "characters on",
    for_managers=True,
    private=True,
    details="\n".join(f"{line:<21}{summary}" for line, summary in _DETAILS),
)
