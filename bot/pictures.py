"""Drawing pictures for answers, one at a time: matplotlib is slow, large and not thread-safe."""

import asyncio
import gc
from concurrent.futures import ThreadPoolExecutor

from engine.replies import Distribution

_MAX_WAITING = 3


class Pictures:
    def __init__(self) -> None:
        self._thread, self._waiting = ThreadPoolExecutor(1), 0

    async def of(self, shown: Distribution) -> bytes:
        """A PNG, or nothing while others are waiting for theirs."""
        if self._waiting >= _MAX_WAITING:
            return b""
        self._waiting += 1
        try:
            return await asyncio.wrap_future(self._thread.submit(_draw, shown))
        finally:
            self._waiting -= 1


def _draw(shown: Distribution) -> bytes:
    from engine.inspection import plots

    # A figure is all cycles. Kept young, it is freed without a walk through every cached chain.
    gc.disable()
    try:
        return plots.as_png(plots.temperature(shown))
    finally:
        gc.collect(0)
        gc.enable()
