"""A loaded chain, and the walk over it and others that speaks a voice."""

import math
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property, partial

from engine.cache import Cache, Cached
from engine.errors import PrattleError
from engine.markov import checks, seeds
from engine.markov.chain import Chain
from engine.markov.lanes import ChainLanes
from engine.markov.mixing import Mix
from engine.markov.passages import Passage
from engine.markov.stand_ins import StandIns
from engine.markov.votes import FactorsByContext, Tallies
from engine.markov.walk import Walker
from engine.models.records import MarkovPart, Model
from engine.models.voices import Share, Voice
from engine.stores import Store
from engine.text.tokens import END, START, Unit
from engine.text.words import count_words
from engine.writing.critic.choosing import COMMONEST
from engine.writing.habits import Habits
from engine.writing.judging import Candidate, Job, Opening
from engine.writing.search import Lanes
from engine.writing.writer import Tuning, Writer

_TUNING = Tuning(grammar=1.55, unlisted=1.1, paths=16, draws=80, long=16)
_STAND_INS, _COUNTED = 2000, 20_000  # of its commonest tokens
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
        walkers = []
        for share in job.voice.shares:
            factors = self._factors(request.server, share.model)
            for chain, weight in self._chains(share):
                own = Walker(chain, order, request.temperature_used, job.random, factors)
                walkers.append((own, weight))
        is_cold = request.temperature_used == 0
        walker = Mix(walkers, is_cold, job.random) if len(walkers) > 1 else walkers[0][0]
        # Seeds and topics are looked up in one model: that which knows them best.
        cue = request.about or request.in_reply_to or job.given
        home = self
        if len(writers) > 1:
            job.random.shuffle(writers)
            home = max(writers, key=lambda writer: seeds.familiarity(writer._chain, cue))
        return Passage(home._chain, job, walker, partial(home._stand_ins, job))

    def draw(self, starts: Sequence[Passage]) -> list[Candidate]:
        return [start.draw() for start in starts]

    def lanes(self, start: Passage, opening: Opening) -> Lanes:
        return ChainLanes(start.walker, start.job, opening.contexts or [(START,)])

    def habits(self, voice: Voice) -> list[tuple[Habits, float]]:
        """Each against everyone in the voice's models, of which each counts alike."""
        writers = list(map(self._writer, voice.models))

        def counted(share: Share) -> Habits:
            home, everyone = self._writer(share.model), Counter[str]()
            for writer in writers:
                scale = home._words.total() / writer._words.total()
                everyone.update({word: round(n * scale) for word, n in writer._words.items()})
            if not share.speaker:
                return Habits.counted(home._words, everyone, 0)
            said = next(self._chains(share))[0].uses(1)
            messages = said.pop(START)
            return Habits.counted(count_words(said.items()), everyone, messages)

        versions = tuple(writer._chain.part.version.nonce for writer in writers)
        return [
            (self._cache.get((versions, share.name), partial(counted, share)), share.weight)
            for share in voice.shares
            if share.speaker or len(writers) > 1
        ]

    def tuning(self, job: Job) -> Tuning:
        return _TUNING

    def common_tokens(self) -> Iterable[tuple[str, int]]:
        return self._chain.vocabulary(COMMONEST) if self._chain.unit is Unit.WORD else []

    @cached_property
    def _words(self) -> Counter[str]:
        return count_words(it for it in self._chain.vocabulary(_COUNTED) if it[0] != END)

    def _stand_ins(self, job: Job) -> StandIns:
        def load() -> StandIns:
            assert job.critic
            return StandIns(job.critic, [token for token, _ in self._chain.vocabulary(_STAND_INS)])

        return self._cache.get((self._chain.part.version.nonce, job.critic), load)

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

    def _factors(self, server: int | None, model: Model) -> FactorsByContext:
        if server is None:
            return {}
        tallies = Tallies(self._store, server, model.name)
        if (revision := tallies.revision()) is None:
            return {}
        return self._cache.get(revision, lambda: _Learned(tallies.by_context())).factors


class _Learned(Cached):
    def __init__(self, factors: FactorsByContext) -> None:
        self.factors = factors
        self._size = 1000 + 500 * sum(len(voted.factors) for voted in factors.values())

    @property
    def size(self) -> int:
        return self._size


def _order(job: Job, part: MarkovPart) -> int:
    order = job.request.order or part.default_order
    if order > part.order:
        raise PrattleError(f"Order must be from 1 to {part.order} for {part.version.name}.")
    return max(1, order >> job.splices)  # a shorter context has more ways out of a copy
