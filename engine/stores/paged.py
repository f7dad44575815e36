"""A SQLite store for a file that is written once and read through once.

Inserting and selecting cost by the row, so a large batch of pairs is kept as one row: a page.
"""

from collections.abc import Callable, Iterator, Sequence
from itertools import count

from engine.errors import DamageError
from engine.stores.base import Batch, Fields, Store
from engine.stores.sqlite import SqliteStore

_MARK = b"\xff"  # is in no text. It parts a page's cells, and begins its field
_FEWEST = 500  # pairs in a page
_PAGE_NUMBERS = count()


class PagedStore(SqliteStore):
    _SCANNED = 250

    def get_many(self, key: str, fields: Sequence[str]) -> list[bytes | None]:
        if self._page_sizes(key):
            return list(map(self.read(key).get, fields))
        return super().get_many(key, fields)

    def read(self, key: str) -> Fields:
        cells = [cell for batch in self.scan(key) for cell in batch]
        return dict(zip(map(bytes.decode, cells[::2]), cells[1::2], strict=True))

    def scan(self, key: str) -> Iterator[list[bytes]]:
        for rows in super().scan(key):  # pages sort last
            plain = 2 * sum(not field.startswith(_MARK) for field in rows[::2])
            if plain:
                yield rows[:plain]
            yield from map(_cells, rows[plain + 1 :: 2])

    fill = Store.fill  # pages need no order

    def size(self, key: str) -> int:
        return super().size(key) + sum(size - 1 for size in self._page_sizes(key))

    def _page_sizes(self, key: str) -> list[int]:
        fields = self._select(key, "field", "WHERE field >= ?", _MARK)
        return [int.from_bytes(field[-4:]) for (field,) in fields]

    def _prepare(self, batches: Sequence[Batch]) -> Callable[[], object]:
        return super()._prepare([(key, _paged(pairs)) for key, pairs in batches])


def _paged(pairs: Sequence[bytes]) -> Sequence[bytes]:
    size = len(pairs) // 2
    if size < _FEWEST or (page := _MARK.join(pairs)).count(_MARK) >= len(pairs):
        return pairs
    return [_MARK + next(_PAGE_NUMBERS).to_bytes(6) + size.to_bytes(4), page]


def _cells(page: bytes) -> list[bytes]:
    if len(cells := page.split(_MARK)) % 2:
        raise DamageError("a page has lost a cell")
    return cells
