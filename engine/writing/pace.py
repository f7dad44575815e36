"""How a batch of replies shares its thread with others that are waiting."""

import time
from collections.abc import Callable

_TURN_SECONDS = 0.03


class Pace:
    def __init__(self, effort: float = 1, make_way: Callable[[], None] | None = None) -> None:
        """`effort` is the share of a full search that each reply gets."""
        self.effort, self._make_way = effort, make_way
        self._due = time.monotonic() + _TURN_SECONDS

    def pause(self) -> None:
        """Let others have a turn, if this one has lasted long enough."""
        if self._make_way and time.monotonic() >= self._due:
            self._make_way()
            self._due = time.monotonic() + _TURN_SECONDS
