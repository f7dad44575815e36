"""Answering what a member says."""

import re
from contextlib import suppress
from dataclasses import replace

from bot.calls import Answer, Call
from bot.commands.generating import ABOUT, SEED, VOICE, request_of, respond
from bot.markup import LIMIT, with_names
from bot.services import Services
from engine.errors import PrattleError
from engine.models.voices import choose_voice
from engine.requests import Generator
from engine.text.care import check_answerable

_ADDRESS = re.compile(r"(?is)(?:(?:hey|hi|so|ok|yo),? )?([^,]{1,60})[,:]\s+(\S.*)")
# Scripts have speakers of these names, but people open a sentence with them and mean no one.
_NO_ONE = re.compile(
    r"(?i)man|woman|boys?|girls?|guys?|dude|all|every\w+|god|jesus|well|lady|sir|a|i|no"
)


async def converse(services: Services, call: Call, message: str) -> Answer:
    """As in `romeo, what do you think?`, a message may begin by calling a voice."""
    if (address := _ADDRESS.fullmatch(message)) and not _NO_ONE.fullmatch(address[1]):
        catalog = await services.catalog(call.caller, call.server)
        with suppress(PrattleError):
            voice = choose_voice(catalog, None, address[1], None, call.usual_voices)
            call, message = replace(call, values={VOICE.name: voice.name}), address[2]
    return await answer_to(services, call, message)


async def answer_to(services: Services, call: Call, message: str) -> Answer:
    """None of the message is repeated, but for a word that the corpus has too."""
    check_answerable(message)
    values = {name: it for name, it in call.values.items() if name not in (SEED.name, ABOUT.name)}
    generator = await _generator(services, call)
    request = request_of(generator, replace(call, values=values))
    heard = with_names(message, call.caller.names)[:LIMIT]
    return await respond(services, call, request.but(in_reply_to=heard))


async def _generator(services: Services, call: Call) -> Generator:
    """A reply to an LSTM's line stays with it, unless another voice is called."""
    if call.caller.generator is not Generator.MARKOV and VOICE.name not in call.values:
        catalog = await services.catalog(call.caller, call.server)
        with suppress(PrattleError):
            choose_voice(catalog, "lstm", call.caller.answering)
            return call.caller.generator
    return Generator.MARKOV
