"""The commands that make text."""

import asyncio
import re
from functools import partial

from bot.button_state import ButtonState
from bot.calls import Answer, Call
from bot.commands.command import Command
from bot.commands.options import Option
from bot.markup import LIMIT, shorten
from bot.services import Services
from engine.errors import PrattleError
from engine.models.records import MAX_NAME, MAX_ORDER
from engine.requests import DEFAULT_LENGTH, MAX_TEMPERATURE, Generator, Request, parse_temperature
from engine.text.folding import fold_text

MAX_SEED = 500
_LINK = re.compile(
    r"\w://|\bwww\.\w|\b(discord|dsc)\.(gg|io|me)\b|discord(app)?\.com/|\w\.[a-z]{2,}/\w"
)

SEED = Option("seed", "Text to continue", bounds=(0, MAX_SEED), positional=True)
TEMPERATURE = Option("temperature", "0 is predictable, 5 is wild", float, (0, MAX_TEMPERATURE))
MODEL = Option("model", "Whose voice to use", bounds=(1, MAX_NAME))
_LENGTH = Option("length", "The most characters to add", int, (1, 1800))
_ORDER = Option("order", "How many tokens of context to use", int, (1, MAX_ORDER))
_ABOUT = Option("about", "A word to put anywhere in the sentence", bounds=(1, MAX_SEED))
_SHARED = (SEED, TEMPERATURE, MODEL, _LENGTH)


def repeatable(text: str) -> str:
    """Text that the bot will say in its own name."""
    if len(text) > MAX_SEED:
        raise PrattleError(f"A seed can be at most {MAX_SEED} characters.")
    if _LINK.search(fold_text(text)):
        raise PrattleError("A seed cannot hold a link or an invite.")
    return text.strip()


def temperature_of(call: Call) -> float | None:
    typed = call.values.get(TEMPERATURE.name)
    return call.server.temperature if typed is None else parse_temperature(typed)


async def respond(services: Services, call: Call, request: Request) -> Answer:
    """Generated text, with its small print and buttons."""
    reply = await services.ask(call, request)
    facts = [
        request.generator.value,
        reply.model,
        f"temperature {request.temperature_used:g}",
        reply.note,
    ]
    state = ButtonState.of(request, reply, call.caller.user)
    return Answer(reply.text, small_print=" · ".join(filter(None, facts)), buttons=state)


async def converse(services: Services, call: Call, message: str) -> Answer:
    """Answer about a message. None of it is repeated but a word that the corpus has too."""
    request = Request(
        generator=Generator.MARKOV, in_reply_to=message[:LIMIT], temperature=temperature_of(call)
    )
    return await respond(services, call, request)


def _request(generator: Generator, call: Call) -> Request:
    return Request(
        generator=generator,
        seed=repeatable(call.values.get(SEED.name, "")),
        about=repeatable(call.values.get(_ABOUT.name, "")),
        model=call.values.get(MODEL.name),
        temperature=temperature_of(call),
        length=_LENGTH.whole_number(call.values) or DEFAULT_LENGTH,
        order=_ORDER.whole_number(call.values),
    )


async def _generate(generator: Generator, services: Services, call: Call) -> Answer:
    return await respond(services, call, _request(generator, call))


async def _compare(services: Services, call: Call) -> Answer:
    model = (await services.catalog()).choose(None, call.values.get(MODEL.name), call.server.model)
    requests = [
        _request(generator, call) for generator in Generator if generator.kind in model.parts
    ]
    replies = await asyncio.gather(
        *(services.ask(call, r.model_copy(update={"model": model.name})) for r in requests)
    )
    results = list(zip(requests, replies, strict=True))
    room = (LIMIT - 200) // len(results)
    texts = [shorten(f"{asked.generator}: {reply.text}", room) for asked, reply in results]
    temperatures = ", ".join(dict.fromkeys(f"{asked.temperature_used:g}" for asked, _ in results))
    return Answer("\n\n".join(texts), small_print=f"{model.name} · temperature {temperatures}")


COMMANDS = (
    Command(
        "markov",
        "Continue text with the Markov chain, or write about a word (--about violin).",
        partial(_generate, Generator.MARKOV),
        (*_SHARED, _ORDER, _ABOUT),
        "It was a --temp 0.8 --order 2",
    ),
    Command(
        "lstm",
        "Continue text with the LSTM.",
        partial(_generate, Generator.LSTM),
        _SHARED,
        "It was a --length 200 --model NAME",
    ),
    Command(
        "blend",
        "Continue text with the LSTM mixed with n-grams.",
        partial(_generate, Generator.BLEND),
        _SHARED,
        "It was a",
    ),
    Command("compare", "Give one seed to every generator.", _compare, _SHARED, "It was a"),
)
