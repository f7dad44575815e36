"""Judging the candidates that a generator draws for a request."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import filterfalse
from random import Random

from engine.models.copies import CopyIndex
from engine.models.records import Layout, Part
from engine.requests import Generator, Request
from engine.text.blocklist import blocker
from engine.text.endings import last_sentence_end, last_word_end, unpaired
from engine.text.tokens import gap_between

# What each flaw costs. Any copy is worse than any rough edge, and silence is worst.
_SILENT, _COPIED, _CUT, _UNPAIRED = 1e9, 10.0, 3.0, 1.0
_TRIES = {Generator.MARKOV: 60, Generator.LSTM: 5, Generator.BLEND: 5}
_MANY_MESSAGES = 20  # so long a draw seldom comes clean, so its blocked messages are dropped
_FULL_TRIES_UP_TO = 2000  # characters; a longer reply gets fewer


@dataclass(frozen=True, slots=True)
class Candidate:
    """One draw. Unless it has `ended`, it runs past the length, so that its last word is known."""

    given: str  # what was there before drawing
    messages: Sequence[str]  # the first continues `given`, and begins with any gap after it
    ended: bool
    topic: str = ""
    note: str = ""


@dataclass(frozen=True, slots=True)
class Judged:
    candidate: Candidate
    text: str  # as it would be sent
    cost: float  # of its flaws


@dataclass(slots=True)
class Job:
    """A request on its way to a reply."""

    request: Request
    part: Part
    copies: CopyIndex | None
    random: Random = field(init=False)
    tries: int = field(init=False)
    best: Judged | None = None

    def __post_init__(self) -> None:
        request = self.request
        self.random = Random((request.random_seed or 0) if request.repeats else None)
        share = min(1, _FULL_TRIES_UP_TO / request.length)
        varies = request.temperature_used > 0 or request.about or request.in_reply_to
        self.tries = max(2, int(_TRIES[request.generator] * share)) if varies else 1

    @property
    def fills(self) -> bool:
        """Whether the reply runs to its length, through the ends of messages."""
        return self.request.fill or self.part.layout is Layout.RAW

    def consider(self, candidate: Candidate) -> None:
        self.tries -= 1
        is_blocked, messages = blocker(self.request.blocked), candidate.messages
        text, whole = self._trim(candidate)
        if (blocked := is_blocked(text)) and len(messages) > _MANY_MESSAGES:
            kept = [messages[0], *filterfalse(is_blocked, messages[1:-1])]  # the last is unfinished
            candidate = replace(candidate, messages=kept, ended=True)
            text, whole = self._trim(candidate)
            blocked = is_blocked(text)
        if blocked:
            return
        cost = self._cost(candidate, text, whole)
        if self.best is None or cost < self.best.cost:
            self.best = Judged(candidate, text, cost)
        if cost == 0:
            self.tries = 0

    def _trim(self, candidate: Candidate) -> tuple[str, bool]:
        """The candidate's text within the length, and whether it ends naturally."""
        given, (first, *later) = candidate.given, candidate.messages
        pieces = [given + (first if given[-1:].strip() else first.lstrip(" "))]
        on_lines = self.request.fill and self.part.layout is Layout.LINES
        for message in filter(None, later):
            gap = "\n" if on_lines and pieces[-1] else gap_between(pieces[-1], message)
            pieces += [gap, message]
        text, start = "".join(pieces), len(given)
        stop = len(self.request.seed) + self.request.length
        if len(text) <= stop:
            return text, candidate.ended
        if not self.fills and (end := last_sentence_end(text, start, stop)):
            return text[:end], True
        return text[: last_word_end(text, start, stop) or stop], False

    def _cost(self, candidate: Candidate, text: str, whole: bool) -> float:
        if not self.fills and not text[len(self.request.seed) :].strip():
            return _SILENT
        cost = 0.0 if self.fills else _CUT * (not whole) + _UNPAIRED * min(unpaired(text), 2)
        if self.copies and (self.best is None or cost < self.best.cost):
            first, *later = candidate.messages
            if later:
                opening = [candidate.given + first] if first else []
                copied = sum(map(self.copies.count, [*opening, *later]))
            else:
                copied = self.copies.count(text, len(self.request.seed))
            cost += _COPIED * copied
        return cost
