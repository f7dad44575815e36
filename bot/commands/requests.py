"""The options that commands for text share, and the request that they add up to."""

import re
from collections.abc import Collection
from dataclasses import replace

from bot.calls import Call
from bot.commands.options import Option
from bot.markup import with_names
from engine.errors import PrattleError, UnknownNameError
from engine.models.names import MAX_NAME
from engine.models.records import MAX_ORDER
from engine.models.voices import Voice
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

_ANYONE = "random"
MAX_SEED, MAX_LENGTH, MAX_VOICE = 500, 1800, 300
_LINK = re.compile(
    r"\w://|\bwww\.\w|\b(discord|dsc)\.(gg|io|me)\b|discord(app)?\.com/|\w\.[a-z]{2,}/\w"
)

SEED = Option("seed", "Text to continue", bounds=(0, MAX_SEED), positional=True)
VOICE = Option(
    "voice", "Who speaks: a name from voices, or a mix such as a+b", bounds=(1, MAX_VOICE)
)
SPEAKER = replace(VOICE, positional=True)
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
SHAPING = (TEMPERATURE, MODEL, POLISH, _LENGTH, _MIN_LENGTH)
CHAIN_OPTIONS = (*SHAPING, _ORDER, ABOUT)


def holds_link(text: str) -> bool:
    return bool(_LINK.search(fold_text(text)))


def repeatable(call: Call, text: str) -> str:
    """Typed text that the bot will say in its own name."""
    if len(text) > MAX_SEED:
        raise PrattleError(f"A seed can be at most {MAX_SEED} characters.")
    text = with_names(text, call.caller.names)
    if holds_link(text):
        raise PrattleError("A seed cannot hold a link or an invite.")
    return text.strip()


def temperature_of(call: Call) -> float | None:
    typed = call.values.get(TEMPERATURE.name)
    return call.server.temperature if typed is None else parse_temperature(typed)


def request_of(generator: Generator, call: Call) -> Request:
    min_length = _MIN_LENGTH.whole_number(call.values) or 0
    return Request(
        generator=generator,
        seed=repeatable(call, call.values.get(SEED.name, "")),
        about=repeatable(call, call.values.get(ABOUT.name, "")),
        model=call.values.get(MODEL.name),
        voice=call.cast.spelled(call.values.get(VOICE.name)),
        temperature=temperature_of(call),
        polish=parse_polish(call.values.get(POLISH.name, "1")),
        length=_LENGTH.whole_number(call.values) or length_for(min_length),
        min_length=min_length,
        order=_ORDER.whole_number(call.values),
    )


def no_voice(call: Call) -> UnknownNameError:
    return UnknownNameError(f"Name a voice. {call.server.prefix}voices lists them.")


def voice_named(call: Call, name: str, besides: Collection[str] = ()) -> Voice:
    """The chain's voice for a name that was typed. `random` picks one, if it is no one's name."""
    cast, model = call.cast, call.values.get(MODEL.name)
    if not name:
        raise no_voice(call)
    if name.lower() == _ANYONE and all(cast.title(it).lower() != _ANYONE for it in cast.shares):
        return cast.anyone(model, besides)
    return cast.choose(name, model, "markov")
