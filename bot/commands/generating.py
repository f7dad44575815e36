"""The commands that continue a seed: one for each generator, and `compare`."""

import asyncio
from contextlib import suppress
from functools import partial

from bot.calls import Answer, Call
from bot.commands.bylines import remove_button
from bot.commands.command import Command
from bot.commands.replies import respond
from bot.commands.requests import CHAIN_OPTIONS, MODEL, SEED, SHAPING, VOICE, request_of
from bot.markup import LIMIT, shorten, small_print
from bot.services import Services
from engine.errors import PrattleError
from engine.requests import Generator


async def _generate(generator: Generator, services: Services, call: Call) -> Answer:
    return await respond(services, call, request_of(generator, call))


async def _compare(services: Services, call: Call) -> Answer:
    cast, able = call.cast, []
    voice = cast.choose(call.values.get(VOICE.name), call.values.get(MODEL.name)).name
    for generator in Generator:
        with suppress(PrattleError):  # it cannot speak in that voice
            cast.choose(voice, kind=generator.kind)
            able.append(generator)
    asked = [request_of(g, call).but(voice=voice) for g in able or [Generator.MARKOV]]
    replies = await asyncio.gather(*(services.ask(call, request) for request in asked))
    room = (LIMIT - 200 - len(label := cast.label(voice))) // len(asked)
    texts = [shorten(f"{a.generator}: {r.text}", room) for a, r in zip(asked, replies, strict=True)]
    temperatures = ", ".join(dict.fromkeys(f"{request.temperature_used:g}" for request in asked))
    facts = cast.caveat(*replies), f"temperature {temperatures}"
    return Answer(
        "\n\n".join(texts),
        small_print=small_print("compare", [label], *facts),
        buttons=(remove_button(call.caller.user, voice),),
    )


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
        (SEED, VOICE, *SHAPING),
        "It was a --min-length 200 --voice NAME",
    ),
    Command(
        "blend",
        "Continue text with the LSTM mixed with n-grams.",
        partial(_generate, Generator.BLEND),
        (SEED, VOICE, *SHAPING),
        "It was a",
    ),
    Command(
        "compare",
        "Give one seed to every generator.",
        _compare,
        (SEED, VOICE, *SHAPING),
        "It was a",
    ),
)
