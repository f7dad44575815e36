"""Drawing candidates from an LSTM part, many requests at once."""

from collections.abc import Sequence

import numpy as np
import torch

from engine.cache import Cache
from engine.lstm import archive, warm_ups, weights
from engine.models.keys import ARCHIVE
from engine.models.records import LstmPart
from engine.requests import Generator
from engine.stores import Store
from engine.text.stream import BOUNDARY
from engine.writing.judging import Candidate, Job
from engine.writing.writer import Writer

_MAX_CHARACTER_BYTES = 4


class LstmWriter(Writer[LstmPart, Job]):
    shares_draws = True

    def __init__(self, store: Store, part: LstmPart, cache: Cache) -> None:
        stored = store.get_blob(part.version.key(ARCHIVE))
        self._warm_ups = warm_ups.load(store, part.version)
        self._size = 2 * len(stored)
        try:
            self._sampler = archive.load(stored)
        except RuntimeError:  # another release of torch may not read it
            self._sampler = archive.load(archive.script(*weights.load(store, part.version)))

    @staticmethod
    def verify(store: Store, part: LstmPart, thorough: bool) -> None:
        weights.load(store, part.version)

    @staticmethod
    def compile(store: Store, part: LstmPart) -> None:
        weights.rebuild_archive(store, part.version)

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
            )
        return [_candidate(job, bytes(drawn)) for job, drawn in zip(jobs, written, strict=True)]

    def _prompt(self, job: Job) -> list[int]:
        """Temperature 0 has one answer, so it always has the same warm-up."""
        warm_ups = self._warm_ups if job.request.temperature_used else self._warm_ups[:1]
        return list(job.random.choice(warm_ups) + job.given.encode() + BOUNDARY * job.after_end)


def _candidate(job: Job, drawn: bytes) -> Candidate:
    messages = drawn.removesuffix(BOUNDARY).split(BOUNDARY)
    texts = [""] * job.after_end + [message.decode() for message in messages]
    return Candidate(job.given, texts, drawn.endswith(BOUNDARY))
