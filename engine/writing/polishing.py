"""Writing a passage again under steering, once a plain draw has given it a shape."""

import time
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from engine.text.endings import balance
from engine.text.tokens import Unit
from engine.writing import terms
from engine.writing.habits import Habits
from engine.writing.judging import Candidate, Job, Judged, Opening
from engine.writing.search import Aim, Search, Term, Tokens
from engine.writing.tokens import read_all
from engine.writing.writer import Tuning, Writer

_SEARCHES = 3
_CONTEXT = 16  # tokens of the given text that are read
_FEWEST_PATHS, _FEWEST_DRAWS = 3, 9  # a narrower search would cost nearly as much
_NO_TIME = 2.5  # draws; if no more can be spared, there is no search
_FULL_WIDTH, _NARROWEST = 600, 0.25  # a reply of more characters gets narrower searches
_LONGER = 0.3  # a long sentence grows by this share of what the plain one does
_EACH_VOICE = 6  # words for a speaker, or each voice of a mix; fewer would be anyone's
_PRIZE = 14.0  # for a voice's own words, which is enough to outweigh a critic
_STEADY, _STEADY_PACE = 3, 0.1  # a bland writer's prize is larger, and is won a little at a time
_PROMPTED = 0.7  # of a speaker's catchwords are sought; the rest come by themselves


def polished(job: Job, writer: Writer[Any, Any], start: object, deadline: float) -> Judged | None:
    """The job's passage as steered, or its plain one where that has fewer flaws."""
    if not (job.best and job.is_searched):
        return job.best
    plain, tuning, final = job.best, writer.tuning(job), replace(job, is_sketch=False)
    width = job.effort * min(1, max(_NARROWEST, _FULL_WIDTH / (job.request.min_length + 1)))
    if width * tuning.draws < _NO_TIME and not job.discretion:
        return plain
    opening, words = plain.candidate.opening, _words_wanted(job, plain.candidate, tuning.long)
    paths, draws = max(_FEWEST_PATHS, round(width * tuning.paths)), round(width * tuning.draws)
    aim = Aim(words, paths, max(_FEWEST_DRAWS, draws), may_add_nothing=bool(opening.topic))
    given = read_all(opening.given, job.critic)[-_CONTEXT:] if opening.continues else ()
    for attempt in range(_SEARCHES):
        aim = replace(aim, words=max(words, 2 * attempt, not opening.topic))
        influences = list(_terms(job, writer, tuning, opening, given))
        search = Search(writer.lanes(start, opening), influences, given, aim, job.random)
        for tokens in search.run():
            final.consider(_finished(opening, tokens))
            if final.best and final.best.cost == 0:
                return final.best
        if time.monotonic() > deadline or (final.best and final.best.cost <= plain.cost):
            break
    final.consider(plain.candidate)
    return final.best


def _terms(
    job: Job, writer: Writer[Any, Any], tuning: Tuning, opening: Opening, given: Tokens
) -> Iterator[Term]:
    steering = job.request.steering
    if job.critic and steering:
        yield terms.Grammar(job.critic, given, steering * tuning.grammar, tuning.unlisted)
        if habits := writer.habits(job.voice):
            yield from _voices(job, habits, tuning)
    yield terms.Repeats(given, job.critic)
    yield terms.Brackets(balance(opening.given))
    if not job.fills:
        yield terms.Room(len(job.given) + job.room - len(opening.given) + (not opening.given))
    yield from (terms.Copies(index, given) for index in job.copies)
    if job.relevance:
        yield terms.Relevance(job.relevance)
    if job.discretion:
        yield terms.Privacy(job.discretion, given or read_all(opening.given)[-_CONTEXT:])


def _voices(job: Job, habits: Sequence[tuple[Habits, float]], tuning: Tuning) -> Iterator[Term]:
    """Every voice of a mix is to be heard. A speaker's catchwords are sought in about as many
    replies as had them, since a prize in every reply would double some and leave others rare."""
    prize, shares = _PRIZE * job.request.steering, job.voice.shares
    heaviest, log_odds = max(it.weight for it in shares), [own.log_odds for own, _ in habits]
    prizes = [prize * weight / heaviest for _, weight in habits]
    if tuning.is_bland:
        yield terms.Voice(log_odds, [_STEADY * each for each in prizes], _STEADY_PACE)
    elif len(shares) > 1:
        yield terms.Voice(log_odds, prizes)
    if len(shares) == 1 and job.random.random() < _PROMPTED * habits[0][0].share:
        yield terms.Voice([habits[0][0].catchwords], [prize])


def _words_wanted(job: Job, plain: Candidate, long: int) -> int:
    drawn = next(filter(None, plain.messages), "")[: job.room]
    words = len(Unit.WORD.tokenise(drawn.strip()))
    spare = bool(job.discretion)  # its longer paths are the likelier to be forbidden
    shares = job.voice.shares
    is_voiced = (len(shares) > 1 or shares[0].speaker) and not job.relevance
    least = _EACH_VOICE * len(shares) if is_voiced else 0
    return spare + max(least, min(words, round(long + _LONGER * (words - long))))


def _finished(opening: Opening, tokens: Tokens) -> Candidate:
    text = "".join(token.text for token in tokens)
    if opening.continues:
        return Candidate(opening, [text], ended=True)
    return Candidate(opening, [""] * bool(opening.given) + [text.removeprefix(" ")], ended=True)
