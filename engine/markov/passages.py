"""Drawing the candidates for one passage from a chain."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from engine.markov.chain import Chain
from engine.markov.english import English
from engine.markov.lanes import ChainLanes
from engine.markov.lexicon import Lexicon
from engine.markov.mixing import Mix
from engine.markov.seeds import Seed
from engine.markov.walk import Walker
from engine.text.blocklist import blocklist
from engine.text.tokens import START, Context, Unit, gap_between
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
        self._seed = seed = Seed(chain, job.given, order)
        self._seeded = (START,) if job.after_end else seed.opening(may_end=job.fills)
        self._respelled = seed.respelled() if job.opens and job.copies and job.given else ""

    def draw(self) -> Candidate:
        job, fills = self._job, self._job.fills
        given, topic, context, respelled = job.given, "", self._seeded, self._respelled
        if self._about:
            lead = self._lexicon.lead_up_to(self._about, job.room, job.random, job.splices)
            given, topic = lead or (self._about, self._about)
            if self._chain.unit is Unit.CHAR and given[-1].isalnum():  # or the word would grow
                given += gap_between(given, given[-2:])
            seed = Seed(self._chain, given, self._order)
            context = seed.opening(may_end=True)
            if job.copies and " " in topic:  # a phrase stands as it was typed
                respelled = seed.respelled()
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
        return Candidate(given, messages, ended, topic, note, respelled)

    def lanes(self, plain: Candidate) -> tuple[Candidate, ChainLanes] | None:
        if plain.given != self._seed.text:  # it leads up to a topic
            self._seed = Seed(self._chain, plain.given, self._order)
        tokens, is_known, continued = self._seed.tokens, bool(self._seed.known), plain.messages[0]
        if tokens and self._job.opens and not (is_known and (continued or plain.topic)):
            if begun := self._from_stand_ins(plain, tokens):
                return begun
            is_known |= not any(map(str.isalnum, tokens[-1]))  # a smiley is passed over
        if is_known and continued:
            context = self._seed.opening(may_end=bool(plain.topic))
            return replace(plain, messages=[]), self._lanes([context or (START,)])
        if is_known and plain.topic:
            return None
        return replace(plain, messages=[""] * bool(plain.given)), self._lanes([(START,)])

    def _lanes(self, contexts: Sequence[Context]) -> ChainLanes:
        return ChainLanes(self._walker, self._job.voice, contexts)

    def _from_stand_ins(
        self, plain: Candidate, tokens: Sequence[str]
    ) -> tuple[Candidate, ChainLanes] | None:
        """Go on from a word that the chain cannot, as it would from a name or a noun."""
        english, given = self._english(), plain.given
        assert english
        stand_ins = english.stand_ins(tokens[-1], opens=len(tokens) == 1 and not plain.topic)
        if not stand_ins:
            return None
        if given == plain.topic:
            given = self._lead_for(given, stand_ins, english) + given
        opening = replace(plain, given=given, messages=[], note="")
        return opening, self._lanes([(token,) for token in stand_ins])

    def _lead_for(self, word: str, stand_ins: Sequence[str], english: English) -> str:
        """The opening of a sentence, up to a place that an unknown word could take."""
        job = self._job
        for stand_in in job.random.sample(stand_ins, len(stand_ins)):
            led = self._lexicon.lead_up_to(stand_in, job.room // 2 - len(word), job.random, 0)
            lead = led[0].removesuffix(led[1]) if led else ""
            last = lead.split()[-1] if lead.endswith(" ") else "a"
            if last.lower() not in ("a", "an") and not english.is_name(last):
                return lead
        return ""
