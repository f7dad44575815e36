"""Talking to a voice: `ask`, `as`, and answering what a member says."""

import re
from contextlib import suppress
from dataclasses import replace

from bot.calls import Answer, Call
from bot.commands.command import Command
from bot.commands.options import Option
from bot.commands.replies import respond
from bot.commands.requests import (
    ABOUT,
    CHAIN_OPTIONS,
    MODEL,
    POLISH,
    SEED,
    SPEAKER,
    TEMPERATURE,
    VOICE,
    request_of,
    voice_named,
)
from bot.markup import LIMIT, with_names
from bot.services import Services
from engine.errors import PrattleError
from engine.requests import Generator
from engine.text.care import check_answerable

_MESSAGE = Option("message", "What to say to them", bounds=(1, LIMIT), positional=True)
_ADDRESS = re.compile(r"(?is)(?:(?:hey|hi|so|ok|yo),? )?([^,]{1,60})[,:]\s+(\S.*)")
# Scripts have speakers of these names, but people open a sentence with them and mean no one.
_NO_ONE = re.compile(
    r"(?i)man|woman|boys?|girls?|guys?|dude|all|every\w+|god|jesus|well|lady|sir|a|i|no"
)


async def converse(services: Services, call: Call, message: str) -> Answer:
    """As in `romeo, what do you think?`, a message may begin by calling a voice."""
    if (address := _ADDRESS.fullmatch(message)) and not _NO_ONE.fullmatch(address[1]):
        with suppress(PrattleError):
            voice = call.cast.choose(address[1])
            call, message = replace(call, values={VOICE.name: voice.name}), address[2]
    return await answer_to(services, call, message)


async def answer_to(services: Services, call: Call, message: str) -> Answer:
    """None of the message is repeated, but for a word that the corpus has too."""
    check_answerable(message)
    values = {name: it for name, it in call.values.items() if name not in (SEED.name, ABOUT.name)}
    request = request_of(_generator(call), replace(call, values=values))
    heard = with_names(message, call.caller.names)[:LIMIT]
    return await respond(services, call, request.but(in_reply_to=heard))


def _generator(call: Call) -> Generator:
    """A reply to an LSTM's line stays with it, unless another voice is called."""
    if call.caller.generator is not Generator.MARKOV and VOICE.name not in call.values:
        with suppress(PrattleError):
            call.cast.choose(call.cast.answering, kind="lstm")
            return call.caller.generator
    return Generator.MARKOV


def _addressed(call: Call, option: Option) -> tuple[Call, str]:
    """The call with its voice found, and the text that follows the voice's name."""
    name, rest = call.cast.split(" ".join(call.values.get(it.name, "") for it in (SPEAKER, option)))
    found = {VOICE.name: voice_named(call, name).name, option.name: rest}
    return replace(call, values={**call.values, **found}), rest


async def _ask(services: Services, call: Call) -> Answer:
    call, message = _addressed(call, _MESSAGE)
    if not message.strip():
        raise PrattleError(f"Add a message, as in {call.server.prefix}ask NAME how are you?")
    return await answer_to(services, call, message)


async def _as(services: Services, call: Call) -> Answer:
    call, seed = _addressed(call, SEED)
    if re.search(r"[?？][!?\s]*$", seed):
        return await answer_to(services, call, seed)
    return await respond(services, call, request_of(Generator.MARKOV, call))


COMMANDS = (
    Command(
        "ask",
        "Say something to a voice, and get its answer.",
        _ask,
        (SPEAKER, _MESSAGE, TEMPERATURE, MODEL, POLISH),
        "NAME how are you?",
        begins_talk=True,
    ),
    Command(
        "as",
        "Continue text in a voice, a mix such as a+b, or a random one.",
        _as,
        (SPEAKER, SEED, *CHAIN_OPTIONS),
        "NAME Good night",
        begins_talk=True,
    ),
)
