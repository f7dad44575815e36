"""Drawing the candidates for one passage from a chain."""

from engine.errors import PrattleError
from engine.markov import seeds
from engine.markov.chain import Chain
from engine.markov.lexicon import Lexicon
from engine.markov.votes import Leanings
from engine.markov.walk import Walker
from engine.text.blocklist import blocklist
from engine.text.tokens import START, Unit, gap_between
from engine.writing.judging import Candidate, Job

_UNKNOWN_SEED = "The chain knows nothing that follows that seed, so it starts afresh."
_TRIES_TO_CONTINUE = 10


class Passage:
    def __init__(self, chain: Chain, job: Job, leanings: Leanings) -> None:
        request, part = job.request, chain.part
        order = request.order or part.default_order
        if order > part.order:
            raise PrattleError(f"Order must be from 1 to {part.order} for {part.version.name}.")
        order = max(1, order >> job.splices)  # a shorter context has more ways out of a copy
        self._chain, self._job, self._order = chain, job, order
        self._lexicon = Lexicon(chain.store, part)
        self._walker = Walker(chain, order, request.temperature_used, job.random, leanings)
        self._start = chain.state((START,), order)
        self._about = request.about.strip() if job.opens else ""
        if job.opens and request.in_reply_to:
            is_blocked = blocklist(request.blocked).finds
            self._about = self._lexicon.most_telling(request.in_reply_to, is_blocked)
        self._seeded = seeds.opening(chain, job.given, order, may_end=job.fills)
        if job.after_end:
            self._seeded = self._start
        self._respelled = seeds.respelled(chain, job.given) if job.opens and job.copies else ""

    def draw(self) -> Candidate:
        job, fills = self._job, self._job.fills
        given, topic, state = job.given, "", self._seeded
        if self._about:
            lead = self._lexicon.lead_up_to(self._about, job.room, job.random, job.splices)
            given, topic = lead or (self._about, self._about)
            if self._chain.unit is Unit.CHAR and given[-1].isalnum():  # or the word would grow
                given += gap_between(given, given[-2:])
            state = seeds.opening(self._chain, given, self._order, may_end=True)
        note = _UNKNOWN_SEED if state is None and given.strip() else ""
        room = len(job.given) + job.room - len(given)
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
        return Candidate(given, messages, ended, topic, note, self._respelled)
