"""`voices`: who is here, a page at a time."""

import asyncio
import math
from contextlib import suppress
from dataclasses import dataclass, replace

from bot.buttons import Press, State
from bot.calls import Answer, Call, Effect
from bot.cast import tagged
from bot.commands.bylines import remove_button
from bot.commands.command import Action, Command
from bot.commands.options import Option
from bot.commands.requests import MODEL
from bot.services import Services
from engine.errors import PrattleError
from engine.models.voices import Share, all_shares
from engine.requests import Generator, Request

_PER_PAGE, _SAMPLE_LENGTH = 8, 110
_OF_MODEL = replace(MODEL, summary="Show only this model's", positional=True)
_PAGE = Option("page", "Which page", int, (1, 9999))


@dataclass(frozen=True)
class _Page(State):
    NUMBERS = "QH?"
    asker: int
    number: int
    is_alone: bool  # whether other models' voices are left out
    model: str  # tagged; its voices come first


async def _voices(services: Services, call: Call) -> Answer:
    named, number = call.values.get(_OF_MODEL.name, ""), _PAGE.whole_number(call.values) or 1
    words = named.split()
    if words and words[-1].isdecimal() and named not in call.cast.catalog.names():
        named, number = " ".join(words[:-1]), max(1, int(words[-1]))  # as in `voices play 2`
    first = call.cast.choose(model=named or None).models[0]
    page = _Page(call.caller.user, number, bool(named), tagged(first.name))
    return await _show(services, call, page)


async def _turn(press: Press, services: Services, call: Call) -> Answer:
    return replace(await _show(services, call, _Page.of(press.id)), effect=Effect.REPLACE)


async def _show(services: Services, call: Call, page: _Page) -> Answer:
    cast, prefix = call.cast, call.server.prefix
    first = cast.catalog.get(cast.recall(page.model))
    shares = [
        it for it in all_shares(cast.catalog, first) if it.model is first or not page.is_alone
    ]
    pages = math.ceil(len(shares) / _PER_PAGE)
    number = min(page.number, pages)

    async def line(share: Share) -> str:
        name = cast.title(share) if share.model is first else cast.label(share.name)
        generator = Generator(next(iter(share.model.parts)))
        with suppress(PrattleError):
            sample = Request(generator=generator, voice=share.name, length=_SAMPLE_LENGTH)
            return f"{name}: {' '.join((await services.ask(call, sample)).text.split())}"
        return name

    lines = await asyncio.gather(*map(line, shares[(number - 1) * _PER_PAGE : number * _PER_PAGE]))
    lines += ["", f"Try {prefix}ask NAME how are you?"]
    if pages > 1:
        onward = f"{prefix}voices {f'{first.name} ' * page.is_alone}{number % pages + 1}"
        lines[-1] += f" This is page {number} of {pages}; {onward} is the next."
    turns = (
        replace(page, number=to).button(_TURN.name, label)
        for to, label in ((number - 1, "Previous"), (number + 1, "Next"))
        if 1 <= to <= pages
    )
    return Answer("\n".join(lines), buttons=(*turns, remove_button(page.asker)))


_TURN = Action("voices", _turn)
ACTIONS = (_TURN,)
COMMAND = Command(
    "voices",
    "List who is here, with a line from each.",
    _voices,
    (_OF_MODEL, _PAGE),
    begins_talk=True,
)
