"""Limits on how often, how much and how long."""

import asyncio
import time
from collections import Counter, OrderedDict
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from engine.errors import PrattleError
from engine.serving.client import BUSY, DEADLINE_SECONDS

MAX_AT_ONCE = 24


class RateLimit:
    """Allows each key a burst, then one use an interval. Forgets a key once it has recovered."""

    def __init__(self, interval: float, burst: int) -> None:
        self._interval, self._slack = interval, interval * (burst - 1)
        self._recovered: OrderedDict[int, float] = OrderedDict()  # when; last used last
        self._warned: set[int] = set()

    def wait(self, key: int) -> float:
        """Seconds until the key's next use; at 0, that use is counted."""
        now = time.monotonic()
        while self._recovered and next(iter(self._recovered.values())) <= now:
            self._warned.discard(self._recovered.popitem(last=False)[0])
        recovered = max(now, self._recovered.get(key, now))
        if (wait := recovered - now - self._slack) > 1e-6:
            return wait
        self._recovered[key] = recovered + self._interval
        self._recovered.move_to_end(key)
        self._warned.discard(key)
        return 0

    def first_refusal(self, key: int) -> bool:
        """True once for each run of refusals."""
        first = key not in self._warned
        self._warned.add(key)
        return first


class FloodLimit:
    """Bounds one server's work, in number and in time, so that it leaves room for the others."""

    def __init__(self) -> None:
        self._running: Counter[int | None] = Counter()

    @asynccontextmanager
    async def admitted(self, server: int | None) -> AsyncIterator[None]:
        if self._running[server] >= MAX_AT_ONCE:
            raise PrattleError(BUSY)
        self._running[server] += 1
        try:
            async with asyncio.timeout(DEADLINE_SECONDS):
                yield
        except TimeoutError:
            raise PrattleError("That took too long. Try again.") from None
        finally:
            self._running[server] -= 1
