"""A loaded chain, with each server's votes on it."""

from collections.abc import Sequence

from engine.cache import Cache, Cached
from engine.markov import checks
from engine.markov.chain import Chain
from engine.markov.passages import Passage
from engine.markov.votes import Leanings, Tallies
from engine.models.records import MarkovPart
from engine.stores import Store
from engine.writing.judging import Candidate, Job
from engine.writing.writer import Writer


class MarkovWriter(Writer[MarkovPart, Passage]):
    shares_draws = False

    def __init__(self, store: Store, part: MarkovPart, cache: Cache) -> None:
        self._chain, self._cache = Chain(store, part, cache.budget // 4), cache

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
        return Passage(self._chain, job, self._leanings(job.request.server))

    def draw(self, starts: Sequence[Passage]) -> list[Candidate]:
        return [start.draw() for start in starts]

    def _leanings(self, server: int | None) -> Leanings:
        if server is None:
            return {}
        tallies = Tallies(self._chain.store, server, self._chain.part.version.name)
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
