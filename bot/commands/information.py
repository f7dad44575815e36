"""The commands that tell: `inspect`, `models` and `privacy`."""

import asyncio
import threading
from dataclasses import replace

from bot.calls import Answer, Call
from bot.commands.command import Command
from bot.commands.generating import MODEL, SEED, TEMPERATURE, repeatable, temperature_of
from bot.servers.voting import OPEN_HOURS
from bot.services import Services
from engine.errors import PrattleError
from engine.inspection import distributions as inspection
from engine.models.catalog import NO_MODEL
from engine.text.blocklist import blocker

_CONTEXT = replace(SEED, name="context", summary="Text whose next token to show")
_TOP = 10
_DRAWING = threading.Lock()  # matplotlib's fonts are shared between figures
_PRIVACY = f"""\
I never train on, store or log Discord messages. My models come from files that my host chose.
A seed, or a message that mentions me, is held only until I have answered it.
For each server I keep its settings, and tallies of votes on my own words, until I leave it.
To count one vote a person, I keep a scrambled id for {OPEN_HOURS} hours after the reply.
Whoever manages the server can see and reset the tallies with config."""


async def _inspect(services: Services, call: Call) -> Answer:
    context = repeatable(call.values.get(_CONTEXT.name, ""))
    is_blocked = blocker(services.blocked(call))
    if is_blocked(context):
        raise PrattleError("That context holds a blocked word.")
    heat = next(t for t in (temperature_of(call), call.server.temperature, 1.0) if t is not None)
    catalog = await services.catalog()
    chain = inspection.open_chain(catalog, call.values.get(MODEL.name), call.server.model)

    def look() -> Answer:
        from engine.inspection import plots

        shown = inspection.distribution(chain, context, heat, _TOP)
        items = [replace(i, token="(blocked)") if is_blocked(i.token) else i for i in shown.next]
        shown = replace(shown, next=[replace(item, token=item.token[:60]) for item in items])
        with _DRAWING:
            picture = plots.as_png(plots.temperature(shown))
        return Answer(
            f"{inspection.heading(shown)}. {shown.note}".rstrip(),
            table="\n".join(inspection.bars(shown.next, 12)),
            small_print=chain.part.version.name,
            picture=picture,
        )

    return await asyncio.to_thread(look)


async def _models(services: Services, call: Call) -> Answer:
    listing = (await services.catalog()).listing(call.server.model)
    return Answer("\n".join(line for *_, line in listing) or NO_MODEL, private=True)


async def _privacy(_services: Services, _call: Call) -> Answer:
    return Answer(_PRIVACY, private=True)


COMMANDS = (
    Command(
        "inspect",
        "Show what the chain expects after a context.",
        _inspect,
        (_CONTEXT, TEMPERATURE, MODEL),
        "It was --temp 0.5",
    ),
    Command("models", "List the models.", _models),
    Command("privacy", "Say what is stored, and for how long.", _privacy),
)
