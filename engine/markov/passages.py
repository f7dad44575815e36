"""Drawing the candidates for one passage from a chain."""

from collections.abc import Callable
from dataclasses import replace

from engine.markov import seeds
from engine.markov.chain import Chain
from engine.markov.english import English
from engine.markov.lanes import ChainLanes
from engine.markov.lexicon import Lexicon
from engine.markov.mixing import Mix
from engine.markov.walk import Walker
from engine.text.blocklist import blocklist
from engine.text.tokens import START, Unit, gap_between
from engine.writing.judging import Candidate, Job

_UNKNOWN_SEED = "The chain knows nothing that follows that seed, so it starts afresh."
_TRIES_TO_CONTINUE = 10


class Passage:
    def __init__(
        self, chain: Chain, job: Job, walker: Walker | Mix, english: Callable[[], English | None]
    ) -> None:
        """The `walker` writes. Seeds and topics are looked up in the `chain`."""
        request, order = job.request, walker.order
        self._chain, self._job, self._order = chain, job, order
        self._walker, self._english = walker, english
        self._lexicon = Lexicon(chain.store, chain.part)
        self._about = request.about.strip() if job.opens else ""
        if job.opens and request.in_reply_to:
            is_blocked = blocklist(request.blocked).finds
            rarity = known.rarity if (known := english()) else None
            self._about = self._lexicon.most_telling(request.in_reply_to, is_blocked, rarity)
        self._seeded = (
            (START,) if job.after_end else seeds.opening(chain, job.given, order, may_end=job.fills)
        )
        self._respelled = seeds.respelled(chain, job.given) if job.opens and job.copies else ""

    def draw(self) -> Candidate:
        job, fills = self._job, self._job.fills
        given, topic, context = job.given, "", self._seeded
        if self._about:
            lead = self._lexicon.lead_up_to(self._about, job.room, job.random, job.splices)
            given, topic = lead or (self._about, self._about)
            if self._chain.unit is Unit.CHAR and given[-1].isalnum():  # or the word would grow
                given += gap_between(given, given[-2:])
            context = seeds.opening(self._chain, given, self._order, may_end=True)
        note = _UNKNOWN_SEED if context is None and given.strip() else ""
        room = len(job.given) + job.room - len(given)
        messages = [""]
        ended = True
        if context and context != (START,):
            # A seed is to be continued, so ending at once is a last resort.
            for _ in range(1 if topic or fills else _TRIES_TO_CONTINUE):
                messages[0], ended = self._walker.walk(context, room)
                if messages[0]:
                    break
        room -= len(messages[0])
        # A seed that ends a message is followed by a new one.
        while ended and room >= 0 and (fills or not (messages[-1] or (topic and context))):
            message, ended = self._walker.walk((START,), room)
            messages.append(message)
            room -= len(message) + 1
        if not given:
            messages = messages[1:]
        return Candidate(given, messages, ended, topic, note, self._respelled)

    def lanes(self, plain: Candidate) -> tuple[Candidate, ChainLanes] | None:
        chain, job, given = self._chain, self._job, plain.given
        english, tokens = self._english(), seeds.tokens_of(chain, given)
        assert english
        is_known = bool(seeds.known_suffix(chain, tokens, self._order))
        if tokens and job.opens and not (is_known and (plain.messages[0] or plain.topic)):
            if stand_ins := english.stand_ins(
                tokens[-1], opens=len(tokens) == 1 and not plain.topic
            ):
                given = self._lead_for(given, english) + given if given == plain.topic else given
                contexts = [(token,) for token in stand_ins]
                return replace(plain, given=given, messages=[], note=""), ChainLanes(
                    self._walker, job.voice, contexts
                )
            is_known |= not any(map(str.isalnum, tokens[-1]))  # a smiley is passed over
        if is_known and plain.messages[0]:
            context = seeds.opening(chain, given, self._order, may_end=bool(plain.topic))
            return replace(plain, messages=[]), ChainLanes(
                self._walker, job.voice, [context or (START,)]
            )
        if is_known and plain.topic:
            return None
        return replace(plain, messages=[""] * bool(given)), ChainLanes(
            self._walker, job.voice, [(START,)]
        )

    def _lead_for(self, word: str, english: English) -> str:
        """The opening of a sentence, up to a place that an unknown word could take."""
        job, stand_ins = self._job, english.stand_ins(word.split()[-1], opens=False)
        for stand_in in job.random.sample(stand_ins, len(stand_ins)):
            led = self._lexicon.lead_up_to(stand_in, job.room // 2 - len(word), job.random, 0)
            lead = led[0].removesuffix(led[1]) if led else ""
            last = lead.split()[-1] if lead.endswith(" ") else "a"
            if last.lower() not in ("a", "an") and not english.is_name(last):
                return lead
        return ""
