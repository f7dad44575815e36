"""A loaded chain, and the walk over it and others that speaks a voice."""

import math
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property, partial

from engine.cache import Cache, Cached
from engine.errors import PrattleError
from engine.markov import checks, seeds
from engine.markov.chain import Chain
from engine.markov.english import English
from engine.markov.mixing import Mix, Strand
from engine.markov.passages import Passage
from engine.markov.votes import Leanings, Tallies
from engine.markov.walk import Walker
from engine.models.records import MarkovPart, Model
from engine.models.voices import Share
from engine.stores import Store
from engine.text.tokens import Unit
from engine.writing.judging import Candidate, Job
from engine.writing.search import Lanes, Tuning
from engine.writing.writer import Writer

_TUNING = Tuning(strength=1.3, paths=16, draws=80, long=16, rare=1.3)
_TELLING_TOKENS = 300
_FEW_TOKENS = 400  # a speaker who said so few takes half of their steps from the whole model


class MarkovWriter(Writer[MarkovPart, Passage]):
    shares_draws = False

    def __init__(self, store: Store, model: Model, cache: Cache) -> None:
        assert model.markov
        self._store, self._cache = store, cache
        self._chain = Chain(store, model.markov, cache.budget // 4)

    @staticmethod
    def verify(store: Store, part: MarkovPart, thorough: bool) -> None:
        checks.check_sizes(store, part)
        if thorough:
            checks.check_counts(store, part)

    @property
    def size(self) -> int:
        return self._chain.size

    def release(self) -> None:
        self._chain.release()

    def start(self, job: Job) -> Passage:
        request, writers = job.request, list(map(self._writer, job.voice.models))
        order = _order(job, min((writer._chain.part for writer in writers), key=lambda p: p.order))
        strands = []
        for number, share in enumerate(job.voice.shares):
            leanings = self._leanings(request.server, share.model)
            for place, (chain, weight) in enumerate(self._chains(share)):
                own = Walker(chain, order, request.temperature_used, job.random, leanings)
                strands.append(Strand(own, weight, None if place else number))
        is_cold = request.temperature_used == 0
        walker = Mix(strands, is_cold, job.random) if len(strands) > 1 else strands[0].walker
        # Seeds and topics are looked up in one model: that which knows them best.
        cue = request.about or request.in_reply_to or job.given
        home = self
        if len(writers) > 1:
            job.random.shuffle(writers)
            home = max(writers, key=lambda writer: seeds.familiarity(writer._chain, cue))
        return Passage(home._chain, job, walker, lambda: home._english)

    def draw(self, starts: Sequence[Passage]) -> list[Candidate]:
        return [start.draw() for start in starts]

    def lanes(self, start: Passage, plain: Candidate) -> tuple[Candidate, Lanes] | None:
        return start.lanes(plain)

    def tuning(self, job: Job) -> Tuning:
        return _TUNING

    def understood(self, job: Job) -> bool:
        return all(self._writer(model).is_english for model in job.voice.models)

    def common_tokens(self) -> Iterable[tuple[str, int]]:
        return self._chain.vocabulary(_TELLING_TOKENS) if self._chain.unit is Unit.WORD else []

    @cached_property
    def _english(self) -> English | None:
        return English(self._chain) if self.is_english else None

    def _writer(self, model: Model) -> "MarkovWriter":
        return self.of(self._store, model, "markov", self._cache)

    def _chains(self, share: Share) -> Iterator[tuple[Chain, float]]:
        """A speaker borrows from the whole model, and the more so the less they said."""
        whole, speaker = self._writer(share.model)._chain, share.speaker
        borrowed = 1 / (1 + math.sqrt(speaker.tokens / _FEW_TOKENS)) if speaker else 1
        if speaker:
            load = partial(Chain, self._store, whole.part, self._cache.budget // 16, speaker)
            yield (
                self._cache.get((whole.part.version.nonce, speaker), load),
                share.weight * (1 - borrowed),
            )
        yield whole, share.weight * borrowed

    def _leanings(self, server: int | None, model: Model) -> Leanings:
        if server is None:
            return {}
        tallies = Tallies(self._store, server, model.name)
        if (revision := tallies.revision()) is None:
            return {}
        return self._cache.get(revision, lambda: _Learned(tallies.leanings())).leanings


class _Learned(Cached):
    def __init__(self, leanings: Leanings) -> None:
        self.leanings = leanings
        self._size = 1000 + 500 * sum(len(leaning.factors) for leaning in leanings.values())

    @property
    def size(self) -> int:
        return self._size


def _order(job: Job, part: MarkovPart) -> int:
    order = job.request.order or part.default_order
    if order > part.order:
        raise PrattleError(f"Order must be from 1 to {part.order} for {part.version.name}.")
    return max(1, order >> job.splices)  # a shorter context has more ways out of a copy
