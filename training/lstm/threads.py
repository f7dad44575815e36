"""How many threads to train on. They wait for each other, so on a busy machine one is fastest."""

import time
from collections.abc import Iterator
from contextlib import contextmanager

import torch

_STINT = 0.15  # seconds
_TRYING = 0.015  # the share of the time that may be lost to trying a slower number again


class Threads:
    """Times the steps at each number of threads, and keeps to the one that was lately fastest."""

    def __init__(self, most: int) -> None:
        counts = sorted({1, max(1, most // 2), most})
        self._speeds = dict.fromkeys(counts, 0.0)  # steps a second
        self._due = dict.fromkeys(counts, 0.0)  # when each may be tried again
        self._count, self._steps, self._seconds = 1, 0, 0.0
        torch.set_num_threads(1)

    @contextmanager
    def step(self) -> Iterator[None]:
        began = time.perf_counter()
        yield
        now = time.perf_counter()
        self._steps, self._seconds = self._steps + 1, self._seconds + now - began
        if self._seconds < _STINT:
            return
        speeds, due, used = self._speeds, self._due, self._count
        speeds[used] = self._steps / self._seconds
        best = max(speeds, key=speeds.__getitem__)
        due[used] = now + self._seconds * (1 - speeds[used] / speeds[best]) / _TRYING
        self._count = next((count for count in due if count != best and due[count] < now), best)
        self._steps, self._seconds = 0, 0
        torch.set_num_threads(self._count)
