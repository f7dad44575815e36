"""Writing a passage again under the critic's steering, once a plain draw has given it a shape."""

import time
from dataclasses import replace
from typing import Any

from engine.text.tokens import Unit
from engine.writing.critic import network
from engine.writing.judging import Candidate, Job, Judged
from engine.writing.search import Aim, Search
from engine.writing.writer import Writer

_SEARCHES = 3
_FEWEST_DRAWS = 5  # a narrower search would cost nearly as much, and have little to choose from
_FULL_WIDTH, _NARROWEST = 600, 0.25  # a reply of more characters gets narrower searches
_TO_BE_HEARD = 5  # words, for a speaker or each voice of a mix; fewer would be anyone's
_LONGER = 0.3  # a long sentence grows by this share of what the plain one does


def polished(job: Job, writer: Writer[Any, Any], start: object, deadline: float) -> Judged | None:
    """The job's passage as steered, or its plain one where steering does no better."""
    plain, steering = job.best, job.request.steering
    if not (plain and steering and job.is_steerable and writer.understood(job)):
        return plain
    tuning = writer.tuning(job)
    width = job.effort * min(1, max(_NARROWEST, _FULL_WIDTH / (job.request.min_length + 1)))
    if width * tuning.draws < _FEWEST_DRAWS:
        return plain
    paths, draws = max(3, round(width * tuning.paths)), round(width * tuning.draws)
    tuning = replace(tuning, strength=steering * tuning.strength, paths=paths, draws=draws)
    words = _words_wanted(job, plain.candidate, tuning.long)
    again = replace(job)
    for attempt in range(_SEARCHES):
        if not (begun := writer.lanes(start, plain.candidate)):
            break
        opening, lanes = begun
        aim = Aim(max(words, 2 * attempt, 1), tuning)
        before = "" if opening.messages else opening.given
        for tokens in Search(lanes, network.load(), before, aim, job.random, job.copies).run():
            again.consider(_finished(opening, tokens))
            if again.best and again.best.cost == 0:
                return again.best
        if time.monotonic() > deadline or (again.best and again.best.cost <= plain.cost):
            break
        if again.best and not again.best.whole:
            words = words * 2 // 3
    best = again.best
    return best if best and (best.is_new or best.cost <= plain.cost) else plain


def _words_wanted(job: Job, plain: Candidate, long: int) -> int:
    drawn = next(filter(None, plain.messages), "")[: job.room]
    words, shares = len(Unit.WORD.tokenise(drawn.strip())), job.voice.shares
    least = _TO_BE_HEARD * len(shares) if len(shares) > 1 or shares[0].speaker else 0
    return max(least, min(words, round(long + _LONGER * (words - long))))


def _finished(opening: Candidate, tokens: tuple[str, ...]) -> Candidate:
    continues = opening.given and not opening.messages
    text = Unit.WORD.append(tokens) if continues else Unit.WORD.spell(tokens)
    return replace(opening, messages=[*opening.messages, text], ended=True)
