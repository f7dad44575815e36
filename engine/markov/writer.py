"""A loaded chain, with each server's votes on it."""

from collections.abc import Iterable, Sequence
from functools import cached_property

from engine.cache import Cache, Cached
from engine.markov import checks
from engine.markov.chain import Chain
from engine.markov.english import English
from engine.markov.passages import Passage
from engine.markov.votes import Leanings, Tallies
from engine.models.records import MarkovPart, Model
from engine.stores import Store
from engine.text.tokens import Unit
from engine.writing.judging import Candidate, Job
from engine.writing.search import Lanes
from engine.writing.writer import Writer

_BREADTH = 13, 78
_TELLING_TOKENS = 300


class MarkovWriter(Writer[MarkovPart, Passage]):
    shares_draws = False

    def __init__(self, store: Store, model: Model, cache: Cache) -> None:
        assert model.markov
        self._chain, self._cache = Chain(store, model.markov, cache.budget // 4), cache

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
        return Passage(self._chain, job, self._leanings(job.request.server), lambda: self._english)

    def draw(self, starts: Sequence[Passage]) -> list[Candidate]:
        return [start.draw() for start in starts]

    def lanes(self, start: Passage, plain: Candidate) -> tuple[Candidate, Lanes] | None:
        return start.lanes(plain)

    def breadth(self, job: Job) -> tuple[int, int]:
        return _BREADTH

    def common_tokens(self) -> Iterable[tuple[str, int]]:
        return self._chain.vocabulary(_TELLING_TOKENS) if self._chain.unit is Unit.WORD else []

    @cached_property
    def _english(self) -> English | None:
        return English(self._chain) if self.is_english else None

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
