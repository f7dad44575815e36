"""An answer: a short sentence of the speaker's that fits the message, and often a second."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from itertools import islice

import numpy as np

from engine.answers import encoder
from engine.answers.cues import Cue, words_alone
from engine.answers.encoder import Vectors
from engine.answers.stock import Stock
from engine.cache import Cache
from engine.replies import Reply
from engine.stores import Store
from engine.text.blocklist import blocklist
from engine.text.contacts import first_contact
from engine.text.endings import SENTENCE_END
from engine.writing.composing import Composition
from engine.writing.judging import Job, Judged
from engine.writing.tokens import ENDING, read_all
from engine.writing.weights import Floats

_BEST = 24  # sentences, among which one is drawn
_SPREAD = 0.04  # the loss of fit that makes an opening e times rarer, at temperature 1
_GO_ON = 0.7  # the chance of a second sentence
_RANKS = 8  # that make a second sentence e times rarer
_FOLLOWING = 0.35  # the weight of going on from the opening
_IN_KEEPING, _SAME = 0.7, 0.8  # the weight of likeness to it; the likeness of a repeat
_SEED, _ROOM, _ATTEMPTS = 2, 24, 2  # a new sentence's given words, and its further characters
_WORST_WORD, _MEAN_WORD = -0.5, 1.2  # the least that the critic must give it
_VERDICT = re.compile(  # the opening has given one, which a second could contradict
    r"\b(?:yes|yeah|yep|nope|sure|of course|never|not really)\b|^(?:(?:oh|uh|well) )?no\b"
    r"|^i (?:do|dont|did|didnt|am|cant|can)(?: not)?(?: \w+)?$"
)


def answer_to(job: Job, store: Store, cache: Cache) -> "Answer | None":
    """None unless there is a message that can be understood, and a stock to answer it from."""
    request, shares = job.request, job.voice.shares
    if not (message := request.in_reply_to or request.like):
        return None
    (share,) = job.random.choices(shares, [share.weight for share in shares])
    chain, part = share.model.markov, share.model.parts[request.kind]
    if not (chain and chain.stocks and chain.origin.text == part.origin.text):
        return None
    if share.model.private and not chain.origin.private:  # its stock was not sifted
        return None
    load = partial(Stock, store, chain, share.speaker)
    stock = cache.get((chain.version.nonce, "stock", share.name), load)
    if not (stock.sentences and encoder.load().understands(message)):
        return None
    cue = Cue(request.in_reply_to, request.like, in_scene=bool(request.spent))
    fits = cue.fit(stock.vectors)
    best = _best(stock, fits, lambda it: not cue.is_echoed_by(it) and _may_be_said(job, it))
    return Answer(job, stock, cue, fits, best) if best else None


def _best(stock: Stock, fits: Floats, is_allowed: Callable[[str], bool]) -> dict[str, float]:
    """With their fits, the best first."""
    ranked = ((stock.sentences[n], float(fits[n])) for n in np.argsort(-fits)[: 8 * _BEST])
    return dict(islice((pair for pair in ranked if is_allowed(pair[0])), _BEST))


def _may_be_said(job: Job, text: str) -> bool:
    return not (
        len(text) > job.request.length
        or text in job.request.spent
        or blocklist(job.request.blocked).finds(text)
        or first_contact(text) is not None
        or (job.discretion and not job.discretion.may_say(text))
        or any(index.check(text).safe is not None for index in job.copies)
    )


class Answer(Composition):
    """The generator tries for a new second sentence, from the first words of one that would follow
    well. Only a sound one is kept; otherwise one of the speaker's own may stand in its place."""

    def __init__(
        self, job: Job, stock: Stock, cue: Cue, fits: Floats, best: Mapping[str, float]
    ) -> None:
        super().__init__(job)
        self._asked, self._stock, self._cue, self.job = job, stock, cue, None
        heat = 1 if job.request.temperature is None else job.request.temperature
        shortfalls = np.array(list(best.values())) - max(best.values())
        weights = np.exp(shortfalls / max(_SPREAD * heat, 1e-6)).tolist()
        self._text = self._opening = job.random.choices(list(best), weights)[0]
        if heat and job.random.random() < _GO_ON:
            self._go_on(fits)

    def advance(self, job: Job, best: Judged | None) -> None:
        text, self.job = best.text if best and best.cost == 0 else "", None
        fits = text and self._relevance([text])[0] > min(self._seconds.values())
        if fits and self._can_follow(text) and self._is_sound(text):
            self._text = self._joined(text)
        else:
            self._try_for_a_new_one()

    def reply(self, caveat: str) -> Reply:
        return Reply.about(self._asked.voice, text=self._text, opening=self._opening)

    def _go_on(self, fits: Floats) -> None:
        self._vectors = encoder.load().encode([self._opening])
        self._seconds = _best(
            self._stock, self._follow(self._stock.vectors, fits), self._can_follow
        )
        self._attempts = _ATTEMPTS * self._asked.is_searched
        if self._seconds:
            self._text = self._joined(self._draw_second(list(self._seconds)))
            self._try_for_a_new_one()

    def _draw_second(self, ranked: Sequence[str]) -> str:
        """By rank, so that answers vary even where only one opening fits."""
        weights = np.exp(-np.arange(len(ranked)) / _RANKS).tolist()
        return self._asked.random.choices(ranked, weights)[0]

    def _try_for_a_new_one(self) -> None:
        self._attempts -= 1
        starts = [sentence for sentence in self._seconds if sentence.count(" ") >= _SEED]
        if self._attempts >= 0 and starts:
            self.job = replace(
                self._asked,
                request=self._asked.request.but(in_reply_to="", like=""),
                given=" ".join(self._draw_second(starts).split()[:_SEED]),
                room=_ROOM,
                relevance=self._relevance,
            )

    def _follow(self, seconds: Vectors, fits: Floats) -> Floats:
        """How well each fits both the message and the opening, without saying that again."""
        goes_on = seconds.as_reply @ self._vectors.as_opening[0]
        alike = seconds.meaning @ self._vectors.meaning[0]
        follows: Floats = fits + _FOLLOWING * goes_on + _IN_KEEPING * alike - (alike > _SAME)
        return follows

    def _relevance(self, sentences: Sequence[str]) -> Floats:
        vectors = encoder.load().encode(sentences)
        is_old = np.array([sentence in self._stock.known for sentence in sentences], np.float32)
        return self._follow(vectors, self._cue.fit(vectors) - is_old)

    def _can_follow(self, second: str) -> bool:
        first, later = words_alone(self._opening), words_alone(second)
        is_other = first[:2] != later[:2] and not {*first} <= {*later} and not {*later} <= {*first}
        is_fresh = is_other and second not in self._asked.request.spent
        is_verdict = _VERDICT.search(" ".join(later))
        return is_fresh and not is_verdict and _may_be_said(self._asked, self._joined(second))

    def _is_sound(self, sentence: str) -> bool:
        """Whether it is one sentence, in which no word surprises the critic."""
        end, critic = SENTENCE_END.search(sentence), self._asked.critic
        if critic is None or (end and end.end() < len(sentence)):
            return False
        seen = [token.seen for token in (*read_all(sentence, critic), ENDING)]
        memory, scores = critic.begin(seen[:1]), []
        for token in seen[1:]:
            scores.append(critic.score(memory, [0], [token])[0])
            memory = critic.read(memory, [0], [token])
        return bool(min(scores) > _WORST_WORD and np.mean(scores) > _MEAN_WORD)

    def _joined(self, second: str) -> str:
        """A chat's sentences often have no stops."""
        return f"{self._opening}{'.' * self._opening[-1].isalnum()} {second}"
