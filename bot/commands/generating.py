"""The commands that make text."""

import asyncio
import re
from contextlib import suppress
from functools import partial

from bot.button_state import ButtonState
from bot.calls import Answer, Call
from bot.commands.command import Command
from bot.commands.options import Option
from bot.markup import LIMIT, shorten, small_print, with_names
from bot.services import Services
from engine.errors import PrattleError
from engine.models.names import MAX_NAME
from engine.models.records import MAX_ORDER
from engine.models.voices import choose_voice
from engine.requests import (
    MAX_POLISH,
    MAX_TEMPERATURE,
    Generator,
    Request,
    length_for,
    parse_polish,
    parse_temperature,
)
from engine.text.folding import fold_text

MAX_SEED, MAX_LENGTH, MAX_VOICE = 500, 1800, 300
_LINK = re.compile(
    r"\w://|\bwww\.\w|\b(discord|dsc)\.(gg|io|me)\b|discord(app)?\.com/|\w\.[a-z]{2,}/\w"
)

SEED = Option("seed", "Text to continue", bounds=(0, MAX_SEED), positional=True)
VOICE = Option(
    "voice", "Who speaks: a name from voices, or a mix such as a+b", bounds=(1, MAX_VOICE)
)
TEMPERATURE = Option("temperature", "0 is predictable, 5 is wild", float, (0, MAX_TEMPERATURE))
MODEL = Option("model", "Which model to use, or to look for a speaker in", bounds=(1, MAX_NAME))
POLISH = Option("polish", "How hard to steer towards grammar: 0 to 2", float, (0, MAX_POLISH))
ABOUT = Option(
    "about", "Words to put anywhere in the sentence", bounds=(1, MAX_SEED), is_phrase=True
)
_LENGTH = Option("length", "The most characters to add", int, (1, MAX_LENGTH))
_MIN_LENGTH = Option(
    "min_length", "The least characters to add, in whole sentences", int, (0, 1500)
)
_ORDER = Option("order", "How many tokens of context to use", int, (1, MAX_ORDER))
_SHAPING = (TEMPERATURE, MODEL, POLISH, _LENGTH, _MIN_LENGTH)
CHAIN_OPTIONS = (*_SHAPING, _ORDER, ABOUT)


def repeatable(call: Call, option: Option) -> str:
    """Typed text that the bot will say in its own name."""
    text = call.values.get(option.name, "")
    if len(text) > MAX_SEED:
        raise PrattleError(f"A seed can be at most {MAX_SEED} characters.")
    text = with_names(text, call.caller.names)
    if _LINK.search(fold_text(text)):
        raise PrattleError("A seed cannot hold a link or an invite.")
    return text.strip()


def temperature_of(call: Call) -> float | None:
    typed = call.values.get(TEMPERATURE.name)
    return call.server.temperature if typed is None else parse_temperature(typed)


def request_of(generator: Generator, call: Call) -> Request:
    min_length = _MIN_LENGTH.whole_number(call.values) or 0
    return Request(
        generator=generator,
        seed=repeatable(call, SEED),
        about=repeatable(call, ABOUT),
        model=call.values.get(MODEL.name),
        voice=call.values.get(VOICE.name),
        temperature=temperature_of(call),
        polish=parse_polish(call.values.get(POLISH.name, "1")),
        length=_LENGTH.whole_number(call.values) or length_for(min_length),
        min_length=min_length,
        order=_ORDER.whole_number(call.values),
    )


async def respond(services: Services, call: Call, request: Request) -> Answer:
    """Generated text, with its small print and buttons."""
    reply = await services.ask(call, request)
    polish = f"polish {request.polish:g}" * (request.polish != 1)
    facts = f"temperature {request.temperature_used:g}", polish, reply.note
    return Answer(
        reply.text,
        small_print=small_print(request.generator, [reply.voice], *facts),
        buttons=ButtonState.of(request, reply, call.caller.user),
    )


async def _generate(generator: Generator, services: Services, call: Call) -> Answer:
    return await respond(services, call, request_of(generator, call))


async def _compare(services: Services, call: Call) -> Answer:
    catalog, named = await services.catalog(call.caller, call.server), call.values
    voice = choose_voice(
        catalog, None, named.get(VOICE.name), named.get(MODEL.name), call.usual_voices
    )
    able = []
    for generator in Generator:
        with suppress(PrattleError):  # it cannot speak in that voice
            choose_voice(catalog, generator.kind, voice.name)
            able.append(generator)
    asked = [request_of(g, call).but(voice=voice.name) for g in able or [Generator.MARKOV]]
    replies = await asyncio.gather(*(services.ask(call, request) for request in asked))
    room = (LIMIT - 200 - len(voice.name)) // len(asked)
    texts = [shorten(f"{a.generator}: {r.text}", room) for a, r in zip(asked, replies, strict=True)]
    temperatures = ", ".join(dict.fromkeys(f"{request.temperature_used:g}" for request in asked))
    facts = small_print("compare", [voice.name], f"temperature {temperatures}")
    return Answer("\n\n".join(texts), small_print=facts)


COMMANDS = (
    Command(
        "markov",
        "Continue text with the Markov chain, or write about a word (--about violin).",
        partial(_generate, Generator.MARKOV),
        (SEED, VOICE, *CHAIN_OPTIONS),
        "It was a --temp 0.8",
    ),
    Command(
        "lstm",
        "Continue text with the LSTM.",
        partial(_generate, Generator.LSTM),
        (SEED, VOICE, *_SHAPING),
        "It was a --min-length 200 --voice NAME",
    ),
    Command(
        "blend",
        "Continue text with the LSTM mixed with n-grams.",
        partial(_generate, Generator.BLEND),
        (SEED, VOICE, *_SHAPING),
        "It was a",
    ),
    Command(
        "compare",
        "Give one seed to every generator.",
        _compare,
        (SEED, VOICE, *_SHAPING),
        "It was a",
    ),
)
