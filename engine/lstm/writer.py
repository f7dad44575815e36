"""Drawing candidates from an LSTM part, many requests at once."""

from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cached_property, partial
from random import Random

import numpy as np
import torch
from torch import Tensor

from engine.cache import Cache
from engine.errors import DamageError
from engine.lstm import archive, habits, known_words, warm_ups, weights
from engine.lstm.lanes import LstmLanes
from engine.models import keys
from engine.models.records import LstmPart, Model, Speaker
from engine.models.voices import Share, Voice
from engine.requests import Generator, Request
from engine.stores import Store
from engine.text.stream import BOUNDARY
from engine.text.tokens import Unit
from engine.text.words import words_of
from engine.writing.critic.choosing import listed
from engine.writing.critic.network import Critic
from engine.writing.habits import Habits
from engine.writing.judging import Candidate, Job, Opening
from engine.writing.search import Lanes
from engine.writing.writer import Tuning, Writer

_MAX_CHARACTER_BYTES = 4
_RECALLED = 160  # bytes; what lies further back has next to no effect on the next sentence
_REAL_SHARE = 0.6  # of the letters that it writes must be in real words, for it to be any use
_TUNING = {
    Generator.LSTM: Tuning(grammar=2.3, unlisted=0.45, paths=3, draws=15, long=12, is_bland=True),
    Generator.BLEND: Tuning(grammar=2.3, unlisted=0.3, paths=3, draws=15, long=12, is_bland=True),
}


class LstmWriter(Writer[LstmPart, Job]):
    shares_draws = True

    def __init__(self, store: Store, model: Model, cache: Cache) -> None:
        part = model.lstm
        assert part
        stored = store.get_blob(part.version.key(keys.ARCHIVE))
        self._warm_ups = warm_ups.load(store, part.version)
        self._rows = {speaker.key: row for row, speaker in enumerate(part.speakers, 1)}
        self._size = 2 * len(stored)
        self._store, self._model, self._cache = store, model, cache
        if not (sampler := archive.load(stored)):
            sampler = archive.load(archive.script(*weights.load(store, part.version)))
            assert sampler
        self._sampler = sampler

    @staticmethod
    def verify(store: Store, part: LstmPart, thorough: bool) -> None:
        weights.load(store, part.version)
        if store.size(part.version.key(keys.HABITS)) != len(part.speakers):
            raise DamageError("a speaker's words are missing")
        if part.has_critic:
            Critic(store.get_blob(part.version.key(keys.CRITIC)))

    @staticmethod
    def compile(store: Store, part: LstmPart) -> None:
        weights.make_archive(store, part.version)

    @property
    def size(self) -> int:
        return self._size

    def start(self, job: Job) -> Job:
        return job

    def draw(self, jobs: Sequence[Job]) -> list[Candidate]:
        prompts = list(map(self._prompt, jobs))
        lengths = [job.room + 2 for job in jobs]  # past the end, to see how it ends
        steps = max(map(len, prompts)) + _MAX_CHARACTER_BYTES * (max(lengths) + 1)
        sources = [np.random.default_rng(job.random.getrandbits(64)) for job in jobs]
        noise = np.stack([source.random(steps, np.float32) for source in sources], 1)
        torch.set_num_threads(1)  # a step is too short to share out
        with archive.running():
            written, _ = self._sampler(
                prompts,
                lengths,
                [job.request.temperature_used for job in jobs],
                [not job.fills for job in jobs],
                torch.from_numpy(noise),
                jobs[0].request.generator is Generator.BLEND,
                False,
                torch.cat(list(map(self._voice, jobs))),
            )
        return [_candidate(job, bytes(drawn)) for job, drawn in zip(jobs, written, strict=True)]

    def lanes(self, job: Job, opening: Opening) -> Lanes:
        # The gap is given, or the seed's last word would grow.
        gap = b" " if opening.continues else BOUNDARY * bool(job.given)
        prompt = job.random.choice(self._warm_ups) + job.given.rstrip().encode() + gap
        with archive.running():
            memory = self._sampler.read(list(prompt[-_RECALLED:]), self._voice(job))
        return LstmLanes(self._sampler, memory, job, self._known)

    def habits(self, voice: Voice) -> list[tuple[Habits, float]]:
        version = self._model.parts["lstm"].version

        def of(speaker: Speaker) -> Habits:
            load = partial(habits.load, self._store, version, speaker)
            return self._cache.get((version.nonce, "habits", speaker), load)

        return [(of(share.speaker), share.weight) for share in voice.shares if share.speaker]

    def tuning(self, job: Job) -> Tuning:
        return _TUNING[job.request.generator]

    def common_tokens(self) -> Iterable[tuple[str, int]]:
        return Counter(filter(self._knows, self._sample)).items()

    @cached_property
    def caveat(self) -> str:
        unknown = [word for word in self._sample if not self._knows(word)]
        invented = (word for word in unknown if word not in listed("en"))  # as the base knows
        can_spell = sum(map(len, invented)) < (1 - _REAL_SHARE) * sum(map(len, self._sample))
        return "" if can_spell else "This LSTM cannot write real words yet. Try markov."

    @cached_property
    def _sample(self) -> list[str]:
        """The words of some plain text, which is the same every time."""
        request = Request(generator=Generator.LSTM, fill=True)
        voice = Voice((Share(self._model),))
        jobs = [Job(request, voice, (), None, None, Random(n), "", 80, 0) for n in range(16)]
        text = " ".join(message for each in self.draw(jobs) for message in each.messages)
        return list(words_of(Unit.WORD.tokenise(text)))

    def _voice(self, job: Job) -> Tensor:
        """[1, speakers]: the weight of each speaker's row."""
        shares, rows = job.voice.shares, torch.zeros(1, 1 + len(self._rows))
        for share in shares:
            rows[0, self._rows[share.speaker.key] if share.speaker else 0] += share.weight
        return rows / rows.sum()

    @cached_property
    def _known(self) -> frozenset[str]:
        words = known_words.load(self._store, self._model)
        self._size += 100 * len(words)
        return words

    def _knows(self, word: str) -> bool:
        return word in self._known or not self._known

    def _prompt(self, job: Job) -> list[int]:
        """Temperature 0 has one answer, so it always has the same warm-up."""
        warm_ups = self._warm_ups if job.request.temperature_used else self._warm_ups[:1]
        prompt = job.random.choice(warm_ups) + job.given.encode() + BOUNDARY * job.after_end
        return list(prompt[-_RECALLED:] if job.is_searched else prompt)


def _candidate(job: Job, drawn: bytes) -> Candidate:
    messages = drawn.removesuffix(BOUNDARY).split(BOUNDARY)
    texts = [""] * job.after_end + [message.decode() for message in messages]
    return Candidate(
        Opening(job.given, bool(job.given and texts[0])), texts, drawn.endswith(BOUNDARY)
    )
