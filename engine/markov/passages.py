"""Opening one passage of a chain, and drawing its candidates."""

from collections.abc import Callable, Sequence

from engine.markov.chain import Chain
from engine.markov.lexicon import Lexicon
from engine.markov.mixing import Mix
from engine.markov.seeds import Seed
from engine.markov.stand_ins import StandIns
from engine.markov.walk import Walker
from engine.text.blocklist import blocklist
from engine.text.tokens import START, Unit, gap_between
from engine.text.words import bare
from engine.writing.judging import Candidate, Job, Opening

_UNKNOWN_SEED = "The chain knows nothing that follows that seed, so it starts afresh."
_TRIES_TO_CONTINUE = 10
_DISCREET_LEADS = (0, 1, 1, 2, 2, 2)  # the splices of each try at a lead that may be said


class Passage:
    def __init__(
        self, chain: Chain, job: Job, walker: Walker | Mix, stand_ins: Callable[[], StandIns]
    ) -> None:
        """The `walker` writes. Seeds and topics are looked up in the `chain`."""
        request, self.walker, self.job = job.request, walker, job
        self._chain, self._stand_ins = chain, stand_ins
        self._knows = job.discretion.knows if job.discretion else lambda _: True
        self._lexicon = Lexicon(chain.store, chain.part, self._knows)
        self._about = request.about.strip() if job.opens else ""
        if job.opens and request.in_reply_to:
            finds, spent = blocklist(request.blocked).finds, set(map(bare, request.spent))

            def is_barred(word: str) -> bool:
                return finds(word) or bare(word) in spent

            vocabulary = job.critic.vocabulary if job.critic else None
            topic = self._lexicon.most_telling(request.in_reply_to, is_barred, vocabulary)
            self._about = topic if len(topic) <= job.room else ""
        self._seeded = None if self._about else self._open(job.given, "")

    def draw(self) -> Candidate:
        job, opening = self.job, self._seeded or self._open(*self._lead())
        room = len(job.given) + job.room - len(opening.given)
        messages, ended = [""], True
        if contexts := opening.contexts:
            context = job.random.choice(contexts) if len(contexts) > 1 else contexts[0]
            # A seed is to be continued, so ending at once is a last resort.
            for _ in range(1 if opening.topic or job.fills else _TRIES_TO_CONTINUE):
                messages[0], ended = self.walker.walk(context, room)
                if messages[0]:
                    break
        room -= len(messages[0])
        # A seed that ends a message is followed by a new one.
        while (
            ended
            and room >= 0
            and (job.fills or not (messages[-1] or (opening.topic and contexts)))
        ):
            message, ended = self.walker.walk((START,), room)
            messages.append(message)
            room -= len(message) + 1
        return Candidate(opening, messages if opening.given else messages[1:], ended)

    def _lead(self) -> tuple[str, str]:
        """Text that ends in the topic, and the topic as it stands there."""
        job, discretion = self.job, self.job.discretion
        for splices in _DISCREET_LEADS if discretion else [job.splices]:
            lead = self._lexicon.lead_up_to(self._about, job.room, job.random, splices)
            if lead and (not discretion or discretion.may_say(lead[0])):
                return lead
        return self._about, self._about

    def _open(self, given: str, topic: str) -> Opening:
        job, chain = self.job, self._chain
        if topic and chain.unit is Unit.CHAR and given[-1].isalnum():  # or the word would grow
            given += gap_between(given, given[-2:])
        seed = Seed(chain, given, self.walker.order, self._knows)
        context = (START,) if job.after_end else seed.opening(may_end=bool(topic) or job.fills)
        is_typed = " " in topic if topic else job.opens  # a phrase stands as it was typed
        respelled = seed.respelled() if is_typed and job.copies and given else ""
        is_stuck = seed.tokens and job.opens and (not seed.known or context == (START,))
        if is_stuck and job.critic and job.request.steering and job.is_searched:
            last = Unit.WORD.tokenise(given.strip())[-1]
            alike = self._stand_ins().of(last, opens=len(seed.tokens) == 1 and not topic)
            if alike := list(filter(self._knows, alike)):
                given = self._lead_for(topic, alike) + given if given == topic else given
                return Opening(given, True, topic, "", respelled, tuple(zip(alike, strict=True)))
            if context and any(map(str.isalnum, last)):  # only a smiley is passed over
                context = (START,)
        note = _UNKNOWN_SEED if context is None and given.strip() else ""
        contexts = (context,) if context and context != (START,) else ()
        return Opening(given, bool(contexts), topic, note, respelled, contexts)

    def _lead_for(self, word: str, stand_ins: Sequence[str]) -> str:
        """The opening of a sentence, up to a place that an unknown word could take."""
        job = self.job
        for stand_in in job.random.sample(stand_ins, len(stand_ins)):
            led = self._lexicon.lead_up_to(stand_in, job.room // 2 - len(word), job.random, 0)
            lead = led[0].removesuffix(led[1]) if led else ""
            *earlier, last = lead.split() if lead.endswith(" ") else ["a"]
            # An article may not suit the word, and a first name would want its own surname.
            fits = last.lower() not in ("a", "an") and not (earlier and last.istitle())
            if fits and (not job.discretion or job.discretion.may_say(lead)):
                return lead
        return ""
