"""Rate limits."""

import time
from collections import OrderedDict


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
