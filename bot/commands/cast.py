"""The commands about who is there: `ask`, `as`, `scene` and `voices`."""

import asyncio
import math
import re
from contextlib import suppress
from dataclasses import replace
from functools import partial

from bot.calls import Answer, Call
from bot.commands import generating
from bot.commands.command import Command
from bot.commands.generating import ABOUT, MODEL, POLISH, SEED, TEMPERATURE, VOICE
from bot.commands.options import Option
from bot.commands.talking import answer_to
from bot.markup import LIMIT, small_print
from bot.services import Services
from engine.errors import PrattleError, UnknownNameError
from engine.models.catalog import Catalog
from engine.models.names import speaker_key
from engine.models.voices import Share, Voice, all_shares, choose_voice, short_name
from engine.requests import Generator, Request
from engine.scenes import DEFAULT_LINES, scene_of

_MAX_LINES, _PER_PAGE, _SAMPLE_LENGTH, _LONGEST_NAME = 10, 8, 110, 4
_SPEAKER = replace(VOICE, positional=True)
VOICES = replace(_SPEAKER, name="voices", summary="Who takes turns, with spaces between them")
_MESSAGE = Option("message", "What to say to them", bounds=(1, LIMIT), positional=True)
_LINES = Option("lines", "How many lines", int, (1, _MAX_LINES))
_OF_MODEL = replace(MODEL, summary="Show only this model's", positional=True)
_PAGE = Option("page", "Which page", int, (1, 9999))


def _first_voice(catalog: Catalog, call: Call, text: str) -> tuple[Voice, str]:
    """The voice that a text begins with, and the rest. A name may be of several words."""
    words = re.findall(r"\S+(?:\s*\+\s*\S+|(?<=\+)\s+\S+)*\s*", text)
    if not words:
        raise UnknownNameError(f"Name a voice. {call.server.prefix}voices lists them.")
    speakers = [share.speaker for share in all_shares(catalog, None) if share.speaker]
    names = {speaker.name.casefold() for speaker in speakers}
    keys = {speaker.key for speaker in speakers}
    size = 1
    for count, word in enumerate(words[:_LONGEST_NAME], 1):
        typed = "".join(words[:count]).strip()
        is_key = speaker_key(word) and speaker_key(re.split("[+/]", typed)[-1]) in keys
        if is_key or typed.rstrip(",:").casefold() in names:
            size = count
    name, model = "".join(words[:size]).strip().rstrip(",:"), call.values.get(MODEL.name)
    return choose_voice(catalog, "markov", name, model, call.usual_voices), "".join(words[size:])


async def _addressed(services: Services, call: Call, option: Option) -> tuple[Call, str]:
    """The call with its voice found, and the text that follows the voice's name."""
    text = " ".join(call.values.get(each.name, "") for each in (_SPEAKER, option))
    voice, rest = _first_voice(await services.catalog(call.caller, call.server), call, text)
    return replace(call, values={**call.values, VOICE.name: voice.name, option.name: rest}), rest


async def _ask(services: Services, call: Call) -> Answer:
    call, message = await _addressed(services, call, _MESSAGE)
    if not message.strip():
        raise PrattleError(f"Add a message, as in {call.server.prefix}ask NAME how are you?")
    return await answer_to(services, call, message)


async def _as(services: Services, call: Call) -> Answer:
    call, seed = await _addressed(services, call, SEED)
    if re.search(r"[?？][!?\s]*$", seed):
        return await answer_to(services, call, seed)
    return await generating.respond(services, call, generating.request_of(Generator.MARKOV, call))


async def _scene(services: Services, call: Call) -> Answer:
    catalog, rest = (
        await services.catalog(call.caller, call.server),
        call.values.get(VOICES.name, ""),
    )
    voices: list[str] = []
    while rest or not voices:
        voice, rest = _first_voice(catalog, call, re.sub(r"^(?:and|vs\.?|&)\s", "", rest))
        voices.append(voice.name)
        if len(voices) > _MAX_LINES:
            raise PrattleError(f"A scene can have up to {_MAX_LINES} voices.")
    asked = generating.request_of(Generator.MARKOV, call)
    count = _LINES.whole_number(call.values) or DEFAULT_LINES
    lines = [line async for line in scene_of(partial(services.ask, call), asked, voices, count)]
    spoken = reversed(dict.fromkeys(line.voice for line in reversed(lines)))  # the last one last
    return Answer(
        "\n".join(f"{line.speaker}: {' '.join(line.text.split())}" for line in lines),
        small_print=small_print(
            "scene", list(spoken)[-4:], f"temperature {asked.temperature_used:g}"
        ),
    )


async def _voices(services: Services, call: Call) -> Answer:
    catalog, named = (
        await services.catalog(call.caller, call.server),
        call.values.get(_OF_MODEL.name, ""),
    )
    page = _PAGE.whole_number(call.values) or 1
    if (words := named.split()) and words[-1].isdecimal() and named not in catalog.names():
        named, page = " ".join(words[:-1]), max(1, int(words[-1]))  # as in `voices play 2`
    first = choose_voice(catalog, None, None, named or None, call.usual_voices).models[0]
    shares = [s for s in all_shares(catalog, first) if not named or s.model is first]
    pages = math.ceil(len(shares) / _PER_PAGE)
    page = min(page, pages)

    async def line(share: Share) -> str:
        name = short_name(share) if share.model is first else share.name
        generator = Generator(next(iter(share.model.parts)))
        with suppress(PrattleError):
            sample = Request(generator=generator, voice=share.name, length=_SAMPLE_LENGTH)
            return f"{name}: {' '.join((await services.ask(call, sample)).text.split())}"
        return name

    lines = await asyncio.gather(*map(line, shares[(page - 1) * _PER_PAGE : page * _PER_PAGE]))
    prefix = call.server.prefix
    lines += ["", f"Try {prefix}as NAME Hello."]
    if pages > 1:
        onward = " ".join(
            filter(None, (f"{prefix}voices", named and first.name, str(page % pages + 1)))
        )
        lines[-1] += f" This is page {page} of {pages}; {onward} is the next."
    return Answer("\n".join(lines))


COMMANDS = (
    Command(
        "ask",
        "Say something to a voice, and get its answer.",
        _ask,
        (_SPEAKER, _MESSAGE, TEMPERATURE, MODEL, POLISH),
        "NAME how are you?",
        begins_talk=True,
    ),
    Command(
        "as",
        "Speak in a voice or a mix. It continues your text, or answers a question.",
        _as,
        (_SPEAKER, SEED, *generating.CHAIN_OPTIONS),
        "NAME Good night",
        begins_talk=True,
    ),
    Command(
        "scene",
        "Let voices take turns in a short dialogue.",
        _scene,
        (VOICES, _LINES, ABOUT, TEMPERATURE, MODEL, POLISH),
        "NAME NAME --about love",
        begins_talk=True,
    ),
    Command(
        "voices",
        "List who is here, with a line from each.",
        _voices,
        (_OF_MODEL, _PAGE),
        begins_talk=True,
    ),
)
