"""The one loop that makes replies: a writer draws and a job judges, a passage at a time."""

import time
from collections.abc import Sequence
from dataclasses import replace
from random import Random
from typing import Any

from engine.models.copies import CopyIndex
from engine.models.voices import Voice
from engine.replies import Reply
from engine.requests import Request
from engine.text.contacts import first_contact
from engine.text.endings import last_word_end
from engine.writing.critic.network import Critic
from engine.writing.discretion import Discretion
from engine.writing.judging import Job, Judged
from engine.writing.pace import Pace
from engine.writing.polishing import polished
from engine.writing.writer import Writer

_PASSAGE = 300  # characters; a longer draw would seldom be free of copies
_CONTEXT = 200  # characters that a passage sees of those before it
_MAX_SPLICES = 3
_BLOCKED = "Every try held a blocked word. Try another seed or a shorter length."
_CONTACT = "Every try held a phone number or an e-mail address. Try another seed."
_SECRET = (
    "A private model says only what several messages held, and this one has too little of that. "
    "It needs more messages, or another seed."
)
_UNSEEDED = Random()
_SECONDS, _SECONDS_A_CHARACTER = 2.0, 0.001  # after which a passage takes its first candidate


def first_job(
    request: Request,
    voice: Voice,
    copies: Sequence[CopyIndex],
    discretion: Discretion | None,
    critic: Critic | None,
    effort: float,
) -> Job:
    random = _UNSEEDED
    if request.repeats:
        random, effort = Random(request.random_seed or 0), 1  # whatever the load
    asked = request.seed, request.length, request.min_length
    return Job(request, voice, copies, discretion, critic, random, *asked, effort)


class Composition:
    """A reply while it is being written. It is finished when it has no `job`."""

    def __init__(self, job: Job) -> None:
        self._voice, self._left = job.voice, job.room
        self._earlier: list[str] = []  # the text before the job's `given`
        self._first: Judged | None = None
        self._failure = _BLOCKED
        self.deadline = time.monotonic() + _SECONDS + _SECONDS_A_CHARACTER * job.room
        self.job: Job | None = _one_passage(job)

    def advance(self, job: Job, best: Judged | None) -> None:
        """Take what came of a job, and decide on the next."""
        self.job = None
        if best is None:
            self._earlier.append(job.given)
        elif best.safe is None:
            self._accept(job, best)
        elif job.splices < _MAX_SPLICES:
            self.job = replace(job, splices=job.splices + 1)
        else:  # it can only copy or tell, so it ends early
            self._earlier.append(kept := best.text[: max(best.safe, len(job.given))])
            has_contact = first_contact(best.text, len(job.given)) is not None
            if kept.rstrip() == job.given.rstrip() and (job.discretion or has_contact):
                self._failure = _CONTACT if has_contact else _SECRET
            else:
                self._first = self._first or best

    def reply(self, caveat: str) -> Reply:
        if self._first is None:
            return Reply(error=self._failure)
        opening, text = self._first.candidate.opening, "".join(self._earlier)
        topic = opening.topic if opening.topic in text else ""
        return Reply.about(self._voice, text=text, topic=topic, note=opening.note or caveat)

    def _accept(self, job: Job, best: Judged) -> None:
        self._first = self._first or best
        text, added = best.text, len(best.text) - len(job.given)
        wants_more = job.fills or added < job.owed
        used_the_length = not best.whole and job.room == self._left
        self._left -= added
        if not wants_more or used_the_length or added <= 0 or self._left <= 0:
            self._earlier.append(text)
            return
        cut = last_word_end(text, 0, max(0, len(text) - _CONTEXT)) or max(0, len(text) - _CONTEXT)
        self._earlier.append(text[:cut])
        following = replace(
            job,
            given=text[cut:],
            room=self._left,
            owed=job.owed - added,
            opens=False,
            after_end=best.whole,
            splices=0,
        )
        self.job = _one_passage(following)


def _one_passage(job: Job) -> Job:
    return replace(job, room=_PASSAGE) if job.fills and job.copies and job.room > _PASSAGE else job


def compose(
    compositions: Sequence[Composition], writer: Writer[Any, Any], pace: Pace
) -> list[Reply]:
    while active := [(c, c.job, writer.start(c.job)) for c in compositions if c.job]:
        waiting = active
        while waiting:
            candidates = writer.draw([start for *_, start in waiting])
            for (_, job, _), candidate in zip(waiting, candidates, strict=True):
                job.consider(candidate)
            pace.pause()
            now = time.monotonic()
            waiting = [
                (c, job, start) for c, job, start in waiting if job.tries and now < c.deadline
            ]
        for each, job, start in active:
            each.advance(job, polished(job, writer, start, each.deadline))
            pace.pause()
    return [each.reply(writer.caveat) for each in compositions]
