"""What Prattle needs of a store: named hashes of bytes."""

import secrets
from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from itertools import islice
from typing import ClassVar, TypeVar

from engine.errors import DamageError

REVISION = "revision"
_CHUNK = (1 << 20) - 64  # with its header, a whole MiB would take a quarter more of Redis's memory
Fields = dict[str, bytes]
Batch = tuple[str, Sequence[bytes]]
"""A key, and pairs to put in its hash."""
Moves = Sequence[tuple[str, str]]
"""Keys, each with the key that its hash is to have."""
_Result = TypeVar("_Result")


class Store(ABC):
    """Safe to share between threads. Every failure is a `StoreError`.

    Fields and values travel in bulk as flat `[field, value, field, value, ...]` lists, which is
    what both backends take without a Python step for each pair.
    """

    location: str
    """Where the data is, fit to print: no password."""
    _GROUP: ClassVar[int]  # batches that are written together
    _AHEAD: ClassVar[int]  # groups that may wait
    _WRITERS: ClassVar[int]  # threads

    @abstractmethod
    def get(self, key: str, field: str) -> bytes | None: ...

    @abstractmethod
    def get_many(self, key: str, fields: Sequence[str]) -> list[bytes | None]: ...

    @abstractmethod
    def read(self, key: str) -> Fields:
        """The whole of a small hash, at one instant."""

    @abstractmethod
    def scan(self, key: str) -> Iterator[list[bytes]]:
        """The whole of a large hash, in batches. A field may come twice."""

    @abstractmethod
    def _prepare(self, batches: Sequence[Batch]) -> Callable[[], object]:
        """A call that writes the batches, and does as little else as it can."""

    @abstractmethod
    def swap(
        self,
        key: str,
        revision: bytes,
        pairs: Sequence[bytes],
        whole: bool = True,
        moves: Moves = (),
    ) -> bool:
        """Write at once, if the `REVISION` field (empty when absent) is as given.

        With `whole`, the pairs replace all that the hash held. The `moves` are made in the same
        step, each over whatever has the new key; one whose hash is gone is passed over.
        """

    @abstractmethod
    def size(self, key: str) -> int: ...

    @abstractmethod
    def keys(self, prefix: str) -> list[str]: ...

    @abstractmethod
    def delete(self, keys: Sequence[str]) -> None: ...

    @abstractmethod
    def expire(self, key: str, at: float) -> None:
        """Delete a hash at a Unix time, or at the first `tidy` after it."""

    @abstractmethod
    def tidy(self) -> None:
        """Delete what has expired, where the backend does not do so by itself."""

    @abstractmethod
    def has_room(self, fields: int, payload: int) -> bool:
        """Whether so many fields, holding so many bytes in all, may fit."""

    @abstractmethod
    def evicts(self) -> bool:
        """Whether it makes room for new data by deleting models."""

    @abstractmethod
    def close(self) -> None: ...

    def purge(self) -> None:  # noqa: B027 (only Redis has anything to do)
        """See that what has been deleted soon leaves the disk too."""

    def drop(self, prefix: str) -> None:
        """Delete every hash whose key begins with `prefix`."""
        self.delete(self.keys(prefix))

    def change(self, key: str, edit: Callable[[Fields], _Result], moves: Moves = ()) -> _Result:
        """Edit a small hash in place, at once or not at all. `edit` reruns if it loses a race."""
        while True:
            fields = self.read(key)
            revision = fields.get(REVISION, b"")
            result = edit(fields)
            fields[REVISION] = new_revision()
            pairs = [cell for field, value in fields.items() for cell in (field.encode(), value)]
            if self.swap(key, revision, pairs, moves=moves):
                return result

    def put(self, key: str, pairs: Sequence[bytes]) -> None:
        self._prepare([(key, pairs)])()

    def put_all(self, batches: Iterable[Batch]) -> None:
        """Put each batch in its hash, on other threads, while later ones are being made.

        However it ends, no write is still on its way, so a clean-up that follows misses nothing.
        """
        waiting, queued = iter(batches), deque[Future[object]]()
        threads = ThreadPoolExecutor(self._WRITERS)
        try:
            while group := list(islice(waiting, self._GROUP)):
                queued.append(threads.submit(self._prepare(group)))
                while queued and (queued[0].done() or len(queued) > self._AHEAD):
                    queued.popleft().result()
            for write in queued:
                write.result()
        finally:
            threads.shutdown(cancel_futures=True)

    def fill(self, key: str, batches: Iterable[Sequence[bytes]]) -> None:
        """Put in one hash all that another store's `scan` gives."""
        self.put_all((key, pairs) for pairs in batches)

    def put_blob(self, key: str, blob: bytes) -> None:
        """Store large bytes in numbered chunks, so that no single command is slow."""
        for number, start in enumerate(range(0, len(blob), _CHUNK)):
            self.put(key, [b"%d" % number, blob[start : start + _CHUNK]])

    def get_blob(self, key: str) -> bytes:
        chunks = [self.get(key, str(number)) for number in range(self.size(key))]
        if not all(chunks):
            raise DamageError("a chunk is missing")
        return b"".join(filter(None, chunks))


def new_revision() -> bytes:
    return secrets.token_hex(8).encode()
