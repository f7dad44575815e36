"""Drawing candidates from an LSTM part, many requests at once."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cached_property
from random import Random

import numpy as np
import torch
from torch import Tensor

from engine.cache import Cache
from engine.errors import DamageError
from engine.lstm import archive, warm_ups, weights
from engine.lstm.diction import Diction
from engine.lstm.lanes import LstmLanes
from engine.models import keys
from engine.models.records import LstmPart, Model
from engine.models.voices import Share, Voice
from engine.requests import Generator, Request
from engine.stores import Store
from engine.text.stream import BOUNDARY
from engine.text.tokens import Unit
from engine.text.words import words_of
from engine.writing.critic import network
from engine.writing.judging import Candidate, Job
from engine.writing.search import Lanes, Tuning
from engine.writing.writer import Writer

_MAX_CHARACTER_BYTES = 4
_RECALLED = 160  # bytes; what lies further back has next to no effect on the next sentence
_REAL_SHARE = 0.6  # of the letters that it writes must be in real words, for it to be any use
_TUNING = {
    Generator.LSTM: Tuning(strength=1.9, paths=5, draws=30, long=12, rare=0.35),
    Generator.BLEND: Tuning(strength=1.9, paths=4, draws=20, long=12, rare=0.2),
}
_WARMER = 0.3  # the critic makes text plainer, as cooling does, so its words are drawn warmer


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

    def lanes(self, job: Job, plain: Candidate) -> tuple[Candidate, Lanes]:
        request, given = job.request, job.given
        continues = bool(given and plain.messages[0])
        # The gap is given, or the seed's last word would grow.
        gap = b" " if continues else BOUNDARY * bool(given)
        prompt = job.random.choice(self._warm_ups) + given.rstrip().encode() + gap
        merit = self._diction.merits(job.voice, request.seed)
        temperature = request.temperature_used * (1 + _WARMER * min(1, request.steering))
        blend = request.generator is Generator.BLEND
        with archive.running():
            memory = self._sampler.read(list(prompt[-_RECALLED:]), self._voice(job))
        lanes = LstmLanes(self._sampler, memory, merit, temperature, blend, job.random)
        return replace(plain, messages=[""] * (bool(given) and not continues)), lanes

    def tuning(self, job: Job) -> Tuning:
        return _TUNING[job.request.generator]

    def common_tokens(self) -> Iterable[tuple[str, int]]:
        return Counter(filter(self._diction.allows, self._sample)).items()

    @cached_property
    def caveat(self) -> str:
        english = network.load().vocabulary
        real = (word for word in self._sample if self._diction.allows(word) or word in english)
        can_spell = sum(map(len, real)) > _REAL_SHARE * sum(map(len, self._sample))
        return "" if can_spell else "This LSTM cannot write real words yet. Try markov."

    @cached_property
    def _sample(self) -> list[str]:
        """The words of some plain text, which is the same every time."""
        request = Request(generator=Generator.LSTM, fill=True)
        voice = Voice((Share(self._model),))
        jobs = [Job(request, voice, (), Random(n), "", 80, 0) for n in range(16)]
        text = " ".join(message for each in self.draw(jobs) for message in each.messages)
        return list(words_of(Unit.WORD.tokenise(text)))

    def _voice(self, job: Job) -> Tensor:
        """[1, speakers]: the weight of each speaker's row."""
        shares, rows = job.voice.shares, torch.zeros(1, 1 + len(self._rows))
        for share in shares:
            rows[0, self._rows[share.speaker.key] if share.speaker else 0] += share.weight
        return rows / rows.sum()

    @cached_property
    def _diction(self) -> Diction:
        diction = Diction(self._store, self._model, self._cache)
        self._size += diction.size
        return diction

    def _prompt(self, job: Job) -> list[int]:
        """Temperature 0 has one answer, so it always has the same warm-up."""
        warm_ups = self._warm_ups if job.request.temperature_used else self._warm_ups[:1]
        return list(job.random.choice(warm_ups) + job.given.encode() + BOUNDARY * job.after_end)


def _candidate(job: Job, drawn: bytes) -> Candidate:
    messages = drawn.removesuffix(BOUNDARY).split(BOUNDARY)
    texts = [""] * job.after_end + [message.decode() for message in messages]
    return Candidate(job.given, texts, drawn.endswith(BOUNDARY))
