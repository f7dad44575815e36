"""Remove stands under all generated text, so its id also says who spoke, for whoever replies."""

from collections.abc import Iterable
from dataclasses import dataclass

from bot.buttons import Button, Press, State
from bot.calls import Answer, Caller, Effect
from bot.cast import tagged
from engine.requests import Generator

REMOVE = "remove"


@dataclass(frozen=True)
class Byline(State):
    NUMBERS = "Q"
    asker: int
    generator: Generator = Generator.MARKOV
    voice: str = ""  # tagged


def remove_button(asker: int, voice: str = "", generator: Generator = Generator.MARKOV) -> Button:
    button = Byline(asker, generator, tagged(voice)).button(REMOVE, "Remove")
    return button if button.room >= 0 else remove_button(asker)


def byline_in(button_ids: Iterable[str]) -> Byline | None:
    return next((Byline.of(it) for it in button_ids if Press(it).action == REMOVE), None)


def remove(press: Press, caller: Caller) -> Answer:
    if caller.controls(Byline.of(press.id).asker):
        return Answer(effect=Effect.REMOVE)
    return Answer(
        "Only the person who asked for a reply, or a moderator, can remove it.", private=True
    )
