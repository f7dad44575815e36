"""Drawing candidates from a chain."""

from collections.abc import Sequence

from engine.cache import Cache, Cached
from engine.errors import DamageError, PrattleError
from engine.markov.chain import Chain
from engine.markov.lexicon import Lexicon
from engine.markov.seeds import opening
from engine.markov.votes import Leanings, Tallies
from engine.markov.walk import Walker
from engine.models.records import MarkovPart
from engine.stores import Store
from engine.text.blocklist import blocker
from engine.text.tokens import START, Unit, gap_between
from engine.writing.judging import Candidate, Job
from engine.writing.writer import Writer

_UNKNOWN_SEED = "The chain knows nothing that follows that seed, so it starts afresh."
_TRIES_TO_CONTINUE = 10


class MarkovWriter(Writer[MarkovPart, "_Draws"]):
    shares_draws = False

    def __init__(self, store: Store, part: MarkovPart, cache: Cache) -> None:
        self._chain, self._cache = Chain(store, part, cache.budget // 4), cache

    @staticmethod
    def verify(store: Store, part: MarkovPart) -> None:
        sizes = [store.size(part.version.order_key(k + 1)) for k in range(part.order)]
        if tuple(sizes) != part.contexts:
            raise DamageError("rows are missing")

    @property
    def size(self) -> int:
        return self._chain.size

    def release(self) -> None:
        self._chain.release()

    def start(self, job: Job) -> "_Draws":
        return _Draws(self._chain, job, self._leanings(job.request.server))

    def draw(self, starts: Sequence["_Draws"]) -> list[Candidate]:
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


class _Draws:
    """The draws for one job."""

    def __init__(self, chain: Chain, job: Job, leanings: Leanings) -> None:
        request, part = job.request, chain.part
        order = request.order or part.default_order
        if order > part.order:
            raise PrattleError(f"Order must be from 1 to {part.order} for {part.version.name}.")
        self._chain, self._job, self._order = chain, job, order
        self._lexicon = Lexicon(chain.store, part)
        self._walker = Walker(chain, order, request.temperature_used, job.random, leanings)
        self._start = chain.state((START,), order)
        telling = request.in_reply_to and self._lexicon.most_telling(
            request.in_reply_to, blocker(request.blocked)
        )
        self._about = request.about.strip() or telling
        self._seeded = opening(chain, request.seed, order, may_end=job.fills)

    def draw(self) -> Candidate:
        request, fills = self._job.request, self._job.fills
        given, topic, state = request.seed, "", self._seeded
        if self._about:
            lead = self._lexicon.lead_up_to(self._about, request.length, self._job.random)
            given, topic = lead or (self._about, self._about)
            if self._chain.unit is Unit.CHAR and given[-1].isalnum():  # or the word would grow
                given += gap_between(given, given[-2:])
            state = opening(self._chain, given, self._order, may_end=True)
        note = _UNKNOWN_SEED if state is None and given.strip() else ""
        room = len(request.seed) + request.length - len(given)
        messages = [""]
        ended = True
        if state and state.context != (START,):
            # A seed is to be continued, so ending at once is a last resort.
            for _ in range(1 if topic or fills else _TRIES_TO_CONTINUE):
                messages[0], ended = self._walker.walk(state, room)
                if messages[0]:
                    break
        room -= len(messages[0])
        # A seed that ends a message is followed by a new one.
        while ended and room >= 0 and (fills or not (messages[-1] or (topic and state))):
            message, ended = self._walker.walk(self._start, room)
            messages.append(message)
            room -= len(message) + 1
        if not given:
            messages = messages[1:]
        return Candidate(given, messages, ended, topic, note)
