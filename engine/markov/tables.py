"""One order's stored rows. A table that is small and busy is copied here, a page at a time."""

from collections.abc import Sequence

from engine.stores import Store

_BYTES_PER_FIELD = 120  # in a dict of bytes, beside the bytes themselves
_BUSY_AFTER, _READS_PER_PAGE = 200, 8


class OrderTable:
    """Most contexts are rare, so caching only those seen would leave round trips for ever."""

    def __init__(self, store: Store, key: str, contexts: int, room: int) -> None:
        """It is copied only as far as `room` bytes go, and only if it may fit in them."""
        self._store, self._key, self._contexts = store, key, contexts
        self._room = room if contexts * _BYTES_PER_FIELD <= room else 0
        self.release()

    def get(self, field: str) -> bytes | None:
        return self._copy.get(field.encode()) or self.get_many([field])[0]

    def get_many(self, fields: Sequence[str]) -> list[bytes | None]:
        values = [self._copy.get(field.encode()) for field in fields]
        if all(values) or len(self._copy) == self._contexts:
            return values
        self._reads += 1
        busy = self._reads > _BUSY_AFTER
        if busy and self.size < self._room and self._reads % _READS_PER_PAGE == 0:
            page = next(self._pages, [])
            self._copy.update(zip(page[::2], page[1::2], strict=True))
            self.size += len(page) // 2 * _BYTES_PER_FIELD + sum(map(len, page))
        return self._store.get_many(self._key, fields)

    def release(self) -> None:
        self._copy: dict[bytes, bytes] = {}
        self.size = 0
        self._pages, self._reads = self._store.scan(self._key), 0
