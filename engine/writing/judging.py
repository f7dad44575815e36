"""Judging the candidates that a writer draws for one passage of a reply."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import filterfalse
from random import Random

from engine.models.copies import CopyIndex
from engine.models.records import Layout, MarkovPart
from engine.models.voices import Voice
from engine.requests import Generator, Request
from engine.text.blocklist import blocklist
from engine.text.contacts import first_contact
from engine.text.endings import last_sentence_end, last_word_end, unpaired
from engine.text.tokens import Context, Unit, gap_between
from engine.writing.critic.network import Critic
from engine.writing.discretion import Discretion
from engine.writing.weights import Floats

# What each flaw costs. Any copy is worse than any rough edge, and silence is worst.
_SILENT, _UNSAFE, _SHORT_COPY, _CUT, _UNPAIRED = 1e9, 1e6, 10.0, 3.0, 1.0
_TRIES = {Generator.MARKOV: 60, Generator.LSTM: 5, Generator.BLEND: 5}
_MANY_MESSAGES = 20  # so long a draw seldom comes clean, so its blocked messages are dropped
_LEAST_ROOM = 30  # characters in which another sentence can be had
_FULL_TRIES_UP_TO = 2000  # characters; a longer passage gets fewer


@dataclass(frozen=True, slots=True)
class Opening:
    """What a passage starts from."""

    given: str
    continues: bool  # whether its first message goes on from that, or is a new one after it
    topic: str = ""  # the end of `given`, where that leads up to a word
    note: str = ""
    respelled: str = ""  # the end of `given`, where the corpus spells it otherwise
    contexts: tuple[Context, ...] = ()  # any of which a chain may go on from


@dataclass(frozen=True, slots=True)
class Candidate:
    """One draw. Unless it has `ended`, it runs past the room, so that its last word is known."""

    opening: Opening
    messages: Sequence[str]  # the first continues what is given, and begins with any gap after it
    ended: bool


@dataclass(frozen=True, slots=True)
class Judged:
    candidate: Candidate
    text: str  # within the room
    whole: bool  # whether it ends naturally
    cost: float  # of its flaws
    safe: int | None = None  # if it holds what may not be said: how much comes before that


@dataclass(slots=True)
class Job:
    """One passage to be written. Most replies are a single passage."""

    request: Request
    voice: Voice
    copies: Sequence[CopyIndex]  # of each of its models, unless copies are allowed
    discretion: Discretion | None  # likewise, if any of them is private
    critic: Critic | None
    random: Random
    given: str  # the seed, or the end of the passages so far
    room: int  # the most characters to add
    owed: int  # the fewest that this and later passages must add
    effort: float = 1  # the share of a full search that can be spared
    opens: bool = True  # whether it is the reply's first
    after_end: bool = False  # whether `given` ends a message
    splices: int = 0  # how often it was begun again, because it could only copy
    is_sketch: bool = True  # whether a search may yet follow
    relevance: Callable[[Sequence[str]], Floats] | None = None  # of whole messages, in an answer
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
    def is_textbook(self) -> bool:
        """`--fill --allow-copies` gives the generator's draws just as they come."""
        return self.fills and self.request.allow_copies

    @property
    def is_searched(self) -> bool:
        """Raw text has no sentences, and a chain of characters no words, to search among."""
        part = self.voice.shares[0].model.parts[self.request.kind]
        is_spelled = isinstance(part, MarkovPart) and part.unit is Unit.CHAR
        if self.layout is Layout.RAW or is_spelled or self.is_textbook:
            return False
        return bool(self.discretion or (self.critic and self.request.steering))

    def consider(self, candidate: Candidate) -> None:
        self.tries -= 1
        self._judge(candidate, may_prune=len(candidate.messages) > _MANY_MESSAGES)

    def _judge(self, candidate: Candidate, *, may_prune: bool) -> None:
        """Each check is made only while the candidate could still be the best."""
        text, starts, whole = self._trim(candidate)
        cost, safe = self._roughness(text, whole), None
        if self._would_lead(cost):
            short_copies, limits = self._copying(candidate, text, starts)
            cost += _SHORT_COPY * short_copies
            if limits := [limit for limit in (*limits, *self._leaks(text)) if limit is not None]:
                safe = min(limits)
                cost += _UNSAFE * (1 + 1 / (1 + safe))  # the later it must be cut, the better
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
        given, (first, *later) = candidate.opening.given, candidate.messages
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

    def _leaks(self, text: str) -> Iterator[int | None]:
        """Where a contact begins, and where a secret does.

        A sketch only gives the search its length, and those without secrets are the short ones.
        """
        if not self.is_textbook:
            yield first_contact(text, len(self.given))
        if self.discretion and not (self.is_sketch and self.is_searched):
            yield self.discretion.safe_length(text, len(self.given))

    def _copying(
        self, candidate: Candidate, text: str, starts: Sequence[int]
    ) -> tuple[int, list[int]]:
        """How many of its messages are the corpus's, and how much comes before each long copy."""
        opening = candidate.opening
        stops, given = [*starts, len(text)], len(opening.given)
        # Each is an offset into the text, a message that stands there, and how much was given.
        messages = [(a, text[a:b], 0) for a, b in zip(starts, stops[1:], strict=True)]
        if added := text[given : stops[0]].rstrip():
            messages.insert(0, (0, text[: stops[0]], len(self.given)))
            if respelled := opening.respelled:
                messages.insert(1, (given - len(respelled), respelled + added, len(respelled)))
        elif opening.topic:
            messages.insert(0, (0, opening.given, 0))
        wholes, limits = 0, []
        for offset, message, typed in messages:
            for index in self.copies:
                whole, safe = index.check(message, typed)
                wholes += whole
                if safe is not None:
                    limits.append(offset + safe)
        return wholes, limits
