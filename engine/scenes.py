"""A scene: voices take turns, and each line answers the one before."""

from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
from itertools import cycle, islice
from random import Random

from engine.replies import Reply
from engine.requests import Request

DEFAULT_LINES = 6
_LINE = 160  # characters


async def scene_of(
    ask: Callable[[Request], Awaitable[Reply]], asked: Request, voices: Sequence[str], lines: int
) -> AsyncIterator[Reply]:
    """`asked` has what the lines share, and the word that the first is about, if any."""
    request, seeds = asked.but(length=_LINE + len(asked.about)), Random(asked.random_seed)
    for voice in islice(cycle(voices), lines):
        if asked.random_seed is not None:
            request = request.but(random_seed=seeds.getrandbits(63))
        yield (line := await ask(request.but(voice=voice)))
        spent = *request.spent, line.opening or line.topic  # or the talk would never move on
        request = request.but(about="", in_reply_to=line.text, spent=spent)
