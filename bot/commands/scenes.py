"""`scene`, and its Again and Continue."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial

from bot.buttons import Button, Press, State
from bot.calls import Answer, Call, Effect, Line, script
from bot.cast import tagged
from bot.commands.bylines import remove_button
from bot.commands.command import Action, Command
from bot.commands.options import Option
from bot.commands.requests import (
    ABOUT,
    MODEL,
    POLISH,
    SPEAKER,
    TEMPERATURE,
    no_voice,
    repeatable,
    request_of,
    voice_named,
)
from bot.markup import shorten, small_print
from bot.services import Services
from engine.errors import PrattleError, UnknownNameError
from engine.models.names import MAX_NAME
from engine.requests import Generator, Request
from engine.scenes import DEFAULT_LINES, scene_of

_MAX_LINES, _CREDITED = 10, 4
VOICES = replace(SPEAKER, name="voices", summary="Who takes turns, as in: a and b about love")
_LINES = Option("lines", "How many lines", int, (1, _MAX_LINES))
_JOINER = re.compile(r"(?i)^(?:and|with|vs\.?|&)\s+")
_ABOUT = re.compile(r"(?i)^(?:(?:talk|argu)\w*\s+)?about\s+")


@dataclass(frozen=True)
class _Staging(State):
    NUMBERS = "QffBH"
    asker: int
    polish: float
    temperature: float
    lines: int
    cue: int  # how much of the end of the message its first line answers; 0 to begin afresh
    about: str
    voices: str  # tagged, with spaces between


async def _scene(services: Services, call: Call) -> Answer:
    voices, topic = _read(call, call.values.get(VOICES.name, "").strip())
    asked = request_of(Generator.MARKOV, replace(call, values={ABOUT.name: topic, **call.values}))
    count = _LINES.whole_number(call.values) or max(DEFAULT_LINES, len(voices))
    return await _play(services, call, asked, voices, count)


def _read(call: Call, text: str) -> tuple[list[str], str]:
    """The voices and the topic of a text such as `romeo and friar laurence about love`."""
    voices: list[str] = []
    while text and not _ABOUT.match(text):
        name, text = call.cast.split(_JOINER.sub("", text))
        try:
            voices.append(voice_named(call, name, voices).name)
        except UnknownNameError as error:
            cause = f"I cannot place “{repeatable(call, name[:MAX_NAME])}”. {error.cause}"
            raise UnknownNameError(cause, error.for_host) from None
        if len(voices) > _MAX_LINES:
            raise PrattleError(f"A scene can have up to {_MAX_LINES} voices.")
    if not voices:
        raise no_voice(call)
    return voices, _ABOUT.sub("", text)


async def _play(
    services: Services, call: Call, asked: Request, voices: Sequence[str], count: int
) -> Answer:
    cast, asker = call.cast, call.caller.user
    said = [it async for it in scene_of(partial(services.ask, call), asked, voices, count)]
    lines = tuple(
        Line(cast.persona(it), " ".join(it.text.split()), (remove_button(asker, it.voice),))
        for it in said
    )
    credited = [*dict.fromkeys(cast.label(it.voice) for it in said)][:_CREDITED]
    facts = cast.caveat(*said), f"temperature {asked.temperature_used:g}"
    return Answer(
        script(lines),
        small_print=small_print("scene", credited, *facts),
        buttons=(*_buttons(asker, asked, voices, lines), *lines[-1].buttons),
        lines=lines,
    )


def _buttons(
    asker: int, asked: Request, voices: Sequence[str], lines: Sequence[Line]
) -> tuple[Button, Button]:
    """Again keeps as much of the topic as it has room for. Continue keeps the turns going round."""
    tags, turn = list(map(tagged, voices)), len(lines) % len(voices)
    same = _Staging(asker, asked.polish, asked.temperature_used, len(lines), 0, "", " ".join(tags))
    about = shorten(asked.about.replace(":", " "), max(0, same.button(_STAGE.name, "").room))
    onward = replace(same, cue=len(lines[-1].text) or 1, voices=" ".join(tags[turn:] + tags[:turn]))
    again = replace(same, about=about)
    return again.button(_STAGE.name, "Again"), onward.button(_STAGE.name, "Continue")


async def _stage(press: Press, services: Services, call: Call) -> Answer:
    """Only a scene that is one message can be redrawn in place, and only by its asker."""
    staging = _Staging.of(press.id)
    asked = Request(
        generator=Generator.MARKOV,
        temperature=staging.temperature,
        polish=staging.polish,
        about=staging.about,
        in_reply_to=press.text[-staging.cue :] if staging.cue else "",
    )
    voices = list(map(call.cast.recall, staging.voices.split()))
    answer = await _play(services, call, asked, voices, staging.lines)
    in_place = call.caller.user == staging.asker and not (staging.cue or press.in_character)
    return replace(answer, effect=Effect.REPLACE) if in_place else answer


_STAGE = Action("scene", _stage)
ACTIONS = (_STAGE,)
COMMAND = Command(
    "scene",
    "Let voices take turns in a short dialogue.",
    _scene,
    (VOICES, _LINES, ABOUT, TEMPERATURE, MODEL, POLISH),
    "NAME and NAME about love",
    begins_talk=True,
)
