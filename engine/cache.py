"""What an engine keeps in memory between requests, within a budget."""

import ctypes
import sys
from collections import OrderedDict
from collections.abc import Callable, Hashable
from typing import TypeVar, cast

_ALWAYS_KEPT = 6  # what one request uses


class Cached:
    @property
    def size(self) -> int:
        """Roughly how many bytes it holds now."""
        raise NotImplementedError

    def release(self) -> None:
        """Give up whatever can be read again, and stay usable."""


_Item = TypeVar("_Item", bound=Cached)


class Cache:
    def __init__(self, megabytes: int) -> None:
        self.budget = megabytes << 20
        self._items: OrderedDict[Hashable, Cached] = OrderedDict()  # least recently used first

    @property
    def size(self) -> int:
        return sum(item.size for item in self._items.values())

    def get(self, key: Hashable, load: Callable[[], _Item]) -> _Item:
        if key not in self._items:
            self._items[key] = load()
        self._items.move_to_end(key)
        return cast(_Item, self._items[key])

    def discard(self, key: Hashable) -> None:
        if item := self._items.pop(key, None):
            item.release()

    def shrink(self) -> None:
        """Drop what was used longest ago. The last request's few items always stay, emptied."""
        excess = self.size - self.budget
        if excess <= 0:
            return
        for key in list(self._items):
            excess -= self._items[key].size
            self._items[key].release()
            if len(self._items) > _ALWAYS_KEPT:
                del self._items[key]
            if excess <= 0:
                break
        return_freed_memory()


def return_freed_memory() -> None:
    """glibc otherwise keeps it, so that a process stays as large as it ever was."""
    if sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        trim(0)
