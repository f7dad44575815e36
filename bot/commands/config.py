"""`config`: a server's settings, and what its votes have taught."""

from contextlib import suppress

from bot.calls import Answer, Call
from bot.commands.command import Command
from bot.commands.edits import DEFAULT, EDITS, Typed
from bot.commands.options import Option, meant
from bot.servers.settings import ServerSettings
from bot.services import Services
from engine.errors import PrattleError, did_you_mean
from engine.inspection.display import visible
from engine.models.voices import choose_voice
from engine.requests import VoteFactors

_SHOWN = 8  # of the most liked transitions, and of the least
_SETTING = Option("setting", "What to change", choices=(*EDITS, "votes"), positional=True)
_VALUE = Option(
    "value", f"Its new value, or {DEFAULT}; for votes, a model or reset", positional=True
)
_DETAILS = [
    *((f"{name} {edit.example}", edit.summary) for name, edit in EDITS.items()),
    ("votes [NAME]", "Show what votes have taught"),
    ("votes reset", "Forget them all"),
    (f"SETTING {DEFAULT}", "Undo a setting"),
]


async def _config(services: Services, call: Call) -> Answer:
    if (server := call.caller.server) is None:
        raise PrattleError("Settings belong to a server, so config works only there.")
    name, _, value = call.values.get(_SETTING.name, "").partition("=")
    name, value = meant(name), f"{value} {call.values.get(_VALUE.name, '')}".strip()
    if name == "votes" and value.lower() == "reset":
        await services.write(lambda: services.ballots.reset(server))
        return Answer("This server's votes are forgotten.")
    if name == "votes":
        return await _taught(services, call, value or None)
    if not name:
        return await _summary(services, call, call.server)
    if name not in EDITS:
        hint = did_you_mean(name, _SETTING.choices) or f" There are: {', '.join(_SETTING.choices)}."
        raise PrattleError(f"There is no such setting.{hint}")
    if not value:
        raise PrattleError(f"Give it a value, as in config {name} {EDITS[name].example}")
    edit, catalog = EDITS[name], await services.catalog(call.caller, call.server)

    def change(old: ServerSettings) -> dict[str, object]:
        if value.lower() == DEFAULT and edit.field == name:
            return {name: getattr(services.servers.defaults, name)}
        return {edit.field: edit.read(Typed(value, old, call, catalog))}

    new = await services.write(lambda: services.servers.change(server, change))
    return await _summary(services, call, new, edit.remark)


async def _summary(
    services: Services, call: Call, settings: ServerSettings, remark: str = ""
) -> Answer:
    channel, catalog = call.caller.channel, await services.catalog(call.caller, settings)

    def usable(voice: str | None) -> str:
        with suppress(PrattleError):
            return choose_voice(catalog, None, voice).name if voice else DEFAULT
        return DEFAULT

    # Only first letters, since the answer to a typed command is seen by the whole channel.
    blocked = ", ".join(word[0] + "•" * (len(word) - 1) for word in settings.blocked[:20])
    chime = settings.chimes.get(channel)
    lines = [
        f"Voice here: {usable(settings.voices.get(channel))}",
        f"Chiming in here: {f'on {chime:g}% of messages' if chime else 'off'}",
        f"Model: {usable(settings.model)}",
        f"Temperature: {DEFAULT if settings.temperature is None else f'{settings.temperature:g}'}",
        f"Prefix: {settings.prefix}",
        f"Conversation: {'on' if settings.conversation else 'off'}",
        f"Ignored members and roles: {len(settings.ignored)}",
        f"Hidden voices: {len(settings.hidden)}",
        f"Blocked words ({len(settings.blocked)}): {blocked or 'none of its own'}",
        f"Channels:{'' if settings.channels else ' all'}",
    ]
    return Answer("\n".join([remark, *lines]).lstrip(), channels=settings.channels)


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
    "channels #bots",
    for_managers=True,
    private=True,
    details="\n".join(f"{line:<18}{summary}" for line, summary in _DETAILS),
)
