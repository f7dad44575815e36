"""The commands that tell: `inspect`, `models` and `privacy`."""

from dataclasses import replace

from bot.calls import Answer, Call
from bot.commands.bylines import remove_button
from bot.commands.command import Command
from bot.commands.requests import MODEL, SEED, TEMPERATURE, VOICE, repeatable, temperature_of
from bot.markup import small_print
from bot.servers.voting import OPEN_HOURS
from bot.services import Services
from engine.errors import PrattleError
from engine.inspection import display
from engine.models.catalog import NO_MODEL
from engine.requests import Generator, NextTokens
from engine.text.blocklist import MASK, blocklist

_CONTEXT = replace(SEED, name="context", summary="Text whose next token to show")
_TOP = 10
_PRIVACY = f"""\
I learn nothing from what I see on Discord, and I never store or log a message.
My models come from files that my host chose. From a private chat I repeat no rare word, and no \
six words in a row that were said only once. A manager can hide a voice, and my host can erase one.
A seed, or a message that I answer, is held in memory only until I have answered it.
For each server I keep its settings, and tallies of votes on my own words, until I leave it.
The settings hold the ids of anyone whom a manager has told me to ignore.
A quiz's players and scores are held in memory, only until it ends.
To count one vote a person, I keep a scrambled id for {OPEN_HOURS} hours after the reply.
Whoever manages the server can see and reset the tallies with config."""


async def _inspect(services: Services, call: Call) -> Answer:
    context = repeatable(call, call.values.get(_CONTEXT.name, ""))
    is_blocked = blocklist(call.blocked).finds
    if is_blocked(context):
        raise PrattleError("That context holds a blocked word.")
    temperature = temperature_of(call)
    query = NextTokens(
        model=call.values.get(MODEL.name),
        voice=call.cast.spelled(call.values.get(VOICE.name)),
        context=context,
        temperature=1 if temperature is None else temperature,
        top=_TOP,
    )
    reply = await services.ask(call, query)
    assert reply.distribution
    shown = reply.distribution

    def hidden(token: str) -> bool:  # before it is drawn, since a picture cannot be checked later
        return is_blocked(token) or is_blocked(f"{shown.context} {token}")

    items = [replace(i, token=MASK if hidden(i.token) else i.token[:60]) for i in shown.next]
    shown, voice = replace(shown, next=items), call.cast.label(reply.voice)
    return Answer(
        f"{display.heading(shown)}. {shown.note}".rstrip(),
        table="\n".join(display.bars(shown.next, 12)),
        small_print=small_print("inspect", [voice], f"temperature {shown.temperature:g}"),
        picture=await services.pictures.of(shown) if items else b"",
        buttons=(remove_button(call.caller.user, reply.voice),),
    )


async def _models(_services: Services, call: Call) -> Answer:
    catalog, lines = call.cast.catalog, []
    default = min(catalog.models(), key=lambda it: it.name != call.server.model, default=None)
    for name, model, fault in catalog.listing():
        if model is None:
            lines.append(fault)
            continue
        facts = [", ".join(it for it in Generator if it.kind in model.parts)]
        facts += [f"{len(speakers)} speakers"] if (speakers := catalog.speakers(model)) else []
        facts += ["private"] * model.private
        lines.append(f"{name}{' (default)' * (model is default)}: {'; '.join(facts)}")
    return Answer("\n".join(lines) or NO_MODEL[0])


async def _privacy(_services: Services, _call: Call) -> Answer:
    return Answer(_PRIVACY)


COMMANDS = (
    Command(
        "inspect",
        "Show what the chain expects after a context.",
        _inspect,
        (_CONTEXT, VOICE, TEMPERATURE, MODEL),
        "It was --temp 0.5",
    ),
    Command("models", "List the models.", _models, private=True),
    Command("privacy", "Say what is stored, and for how long.", _privacy, private=True),
)
