"""Judging the candidates that a writer draws for one passage of a reply."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import filterfalse
from random import Random

from engine.models.copies import CopyIndex
from engine.models.records import Layout
from engine.models.voices import Voice
from engine.requests import Generator, Request
from engine.text.blocklist import blocklist
from engine.text.endings import last_sentence_end, last_word_end, unpaired
from engine.text.tokens import gap_between

# What each flaw costs. Any copy is worse than any rough edge, and silence is worst.
_SILENT, _LONG_COPY, _SHORT_COPY, _CUT, _UNPAIRED = 1e9, 1e6, 10.0, 3.0, 1.0
_TRIES = {Generator.MARKOV: 60, Generator.LSTM: 5, Generator.BLEND: 5}
_MANY_MESSAGES = 20  # so long a draw seldom comes clean, so its blocked messages are dropped
_LEAST_ROOM = 30  # characters in which another sentence can be had
_FULL_TRIES_UP_TO = 2000  # characters; a longer passage gets fewer


@dataclass(frozen=True, slots=True)
class Candidate:
    """One draw. Unless it has `ended`, it runs past the room, so that its last word is known."""

    given: str  # what was there before drawing
    messages: Sequence[str]  # the first continues `given`, and begins with any gap after it
    ended: bool
    topic: str = ""
    note: str = ""
    respelled: str = ""  # the end of `given`, where the corpus spells it otherwise


@dataclass(frozen=True, slots=True)
class Judged:
    candidate: Candidate
    text: str  # within the room
    whole: bool  # whether it ends naturally
    cost: float  # of its flaws
    safe: int | None = None  # if it holds a long copy: how much of the text comes before that

    @property
    def is_new(self) -> bool:
        """Whether it says something, and copies nothing."""
        return self.cost < _SHORT_COPY


@dataclass(slots=True)
class Job:
    """One passage to be written. Most replies are a single passage."""

    request: Request
    voice: Voice
    copies: Sequence[CopyIndex]  # of each of its models, unless copies are allowed
    random: Random
    given: str  # the seed, or the end of the passages so far
    room: int  # the most characters to add
    owed: int  # the fewest that this and later passages must add
    effort: float = 1  # the share of a full search that can be spared
    opens: bool = True  # whether it is the reply's first
    after_end: bool = False  # whether `given` ends a message
    splices: int = 0  # how often it was begun again, because it could only copy
    tries: int = field(init=False)
    best: Judged | None = field(init=False, default=None)
    layout: Layout = field(init=False)

    def __post_init__(self) -> None:
        request = self.request
        self.layout = self.voice.shares[0].model.parts[request.kind].layout
        share = min(1, _FULL_TRIES_UP_TO / self.room)
        varies = request.temperature_used > 0 or request.about or request.in_reply_to
        self.tries = max(2, int(_TRIES[request.generator] * share)) if varies else 1

    @property
    def fills(self) -> bool:
        """Whether the reply runs to its length, through the ends of messages."""
        return self.request.fill or self.layout is Layout.RAW

    @property
    def is_steerable(self) -> bool:
        """Raw text has no sentences, and `--fill --allow-copies` is the textbook sampler."""
        return self.layout is not Layout.RAW and not (self.fills and self.request.allow_copies)

    def consider(self, candidate: Candidate) -> None:
        self.tries -= 1
        self._judge(candidate, may_prune=len(candidate.messages) > _MANY_MESSAGES)

    def _judge(self, candidate: Candidate, *, may_prune: bool) -> None:
        """Each check is made only while the candidate could still be the best."""
        text, starts, whole = self._trim(candidate)
        cost, safe = self._roughness(text, whole), None
        if self.copies and self._would_lead(cost):
            short_copies, safe = self._copying(candidate, text, starts)
            cost += _SHORT_COPY * short_copies + _LONG_COPY * (safe is not None)
        if not self._would_lead(cost):
            return
        is_blocked = blocklist(self.request.blocked).finds
        if not is_blocked(text):
            self.best = Judged(candidate, text, whole, cost, safe)
            self.tries = self.tries if cost else 0
        elif may_prune:
            first, *later, _unfinished = candidate.messages
            kept = [first, *filterfalse(is_blocked, later)]
            self._judge(replace(candidate, messages=kept, ended=True), may_prune=False)

    def _would_lead(self, cost: float) -> bool:
        return self.best is None or cost < self.best.cost

    def _trim(self, candidate: Candidate) -> tuple[str, list[int], bool]:
        """The text within the room, where its later messages start, and if it ends naturally."""
        given, (first, *later) = candidate.given, candidate.messages
        text, starts = given + (first if given[-1:].strip() else first.lstrip(" ")), []
        on_lines = (self.request.fill or self.request.min_length) and self.layout is Layout.LINES
        for message in filter(None, later):
            text += "\n" if on_lines and text else gap_between(text[-2:], message)
            starts.append(len(text))
            text += message
        start, stop = len(given), len(self.given) + self.room
        if len(text) <= stop:
            return text, starts, candidate.ended
        if not self.fills and (end := last_sentence_end(text, start, stop)):
            return text[:end], starts, True
        return text[: last_word_end(text, start, stop) or stop], starts, False

    def _roughness(self, text: str, whole: bool) -> float:
        if self.fills:
            return 0
        if not text[len(self.given) :].strip():
            return _SILENT
        added = len(text) - len(self.given)
        cornered = added < self.owed and self.room - added < _LEAST_ROOM
        return _CUT * (not whole or cornered) + _UNPAIRED * min(unpaired(text), 2)

    def _copying(
        self, candidate: Candidate, text: str, starts: Sequence[int]
    ) -> tuple[int, int | None]:
        """How many of its messages are the corpus's, and how much comes before a long copy."""
        stops, given = [*starts, len(text)], len(candidate.given)
        # Each is an offset into the text, a message that stands there, and how much was given.
        messages = [(a, text[a:b], 0) for a, b in zip(starts, stops[1:], strict=True)]
        if added := text[given : stops[0]].rstrip():
            messages.insert(0, (0, text[: stops[0]], len(self.given)))
            if respelled := candidate.respelled:
                messages.insert(1, (given - len(respelled), respelled + added, len(respelled)))
        elif candidate.topic:
            messages.insert(0, (0, candidate.given, 0))
        wholes, limits = 0, []
        for offset, message, typed in messages:
            for index in self.copies:
                whole, safe = index.check(message, typed)
                wholes += whole
                if safe is not None:
                    limits.append(offset + safe)
        return wholes, min(limits) if limits else None
