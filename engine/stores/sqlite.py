"""The store in one SQLite file: a table for each hash, and a directory of them."""

import shutil
import sqlite3
import threading
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import chain, islice
from pathlib import Path

from engine.errors import StoreError
from engine.stores.base import REVISION, Store

_EACH_CONNECTION = """
PRAGMA trusted_schema = OFF;
PRAGMA journal_size_limit = 16000000;
PRAGMA cache_size = -32000;
PRAGMA synchronous = NORMAL;
PRAGMA secure_delete = FAST;
"""
_NEW_FILE = """
PRAGMA auto_vacuum = FULL;
PRAGMA journal_mode = WAL;
CREATE TABLE IF NOT EXISTS hashes (
    id INTEGER PRIMARY KEY AUTOINCREMENT, key TEXT UNIQUE, expires REAL
);
"""
_ROWS_PER_STATEMENT, _BATCHES_PER_COMMIT = 400, 16


class SqliteStore(Store):
    def __init__(self, path: Path, *, read_only: bool = False) -> None:
        self.location, self._path = str(path), path
        self._lock = threading.RLock()
        with self._plain_errors():
            if not read_only:
                path.parent.mkdir(parents=True, exist_ok=True)
            uri = path.resolve().as_uri() + ("?immutable=1" if read_only else "")
            self._db = sqlite3.connect(
                uri, uri=True, timeout=120, isolation_level=None, check_same_thread=False
            )
            self._db.executescript(_EACH_CONNECTION)
            if read_only:
                # Views and triggers are programs, and a file from elsewhere gets to run none.
                self._db.set_authorizer(
                    lambda *a: sqlite3.SQLITE_DENY if a[4] else sqlite3.SQLITE_OK
                )
            elif not self._db.execute(
                "SELECT 1 FROM sqlite_master WHERE name = 'hashes'"
            ).fetchone():
                self._db.executescript(_NEW_FILE)

    def get(self, key: str, field: str) -> bytes | None:
        rows = self._select(key, "field, value", "WHERE field = ?", field.encode())
        return rows[0][1] if rows else None

    def get_many(self, key: str, fields: Sequence[str]) -> list[bytes | None]:
        with self._transaction():
            return [self.get(key, field) for field in fields]

    def read(self, key: str) -> dict[str, bytes]:
        return {field.decode(): value for field, value in self._select(key, "field, value")}

    def scan(self, key: str) -> Iterator[list[bytes]]:
        clause, first = "WHERE field >= ? ORDER BY field LIMIT 2000", b""
        while rows := self._select(key, "field, value", clause, first):
            yield list(chain.from_iterable(rows))
            first = rows[-1][0] + b"\0"

    def put(self, key: str, pairs: Sequence[bytes]) -> None:
        with self._transaction("IMMEDIATE"):
            table = self._table(key) or self._create(key)
            for start in range(0, len(pairs), 2 * _ROWS_PER_STATEMENT):
                # sqlite3 looks for an adapter for every `bytes`, but binds a `bytearray` at once.
                cells = list(map(bytearray, pairs[start : start + 2 * _ROWS_PER_STATEMENT]))
                rows = ",".join(["(?,?)"] * (len(cells) // 2))
                self._db.execute(f"INSERT OR REPLACE INTO {table} VALUES {rows}", cells)

    def put_all(self, batches: Iterable[tuple[str, Sequence[bytes]]]) -> None:
        """Several batches share a commit. They are made first, so that the lock is held briefly."""
        waiting = iter(batches)
        while group := list(islice(waiting, _BATCHES_PER_COMMIT)):
            with self._transaction("IMMEDIATE"):
                super().put_all(group)

    def swap(self, key: str, revision: bytes, pairs: Sequence[bytes]) -> bool:
        with self._transaction("IMMEDIATE"):
            if (self.get(key, REVISION) or b"") != revision:
                return False
            self._db.execute(f"DELETE FROM {self._table(key) or self._create(key)}")
            self.put(key, pairs)
        with self._lock, self._plain_errors():
            self._db.execute(
                "PRAGMA wal_checkpoint"
            )  # syncs, so a published model outlives a power cut
        return True

    def size(self, key: str) -> int:
        return sum(int(row[0]) for row in self._select(key, "count(*)"))

    def keys(self, prefix: str) -> list[str]:
        return self._keys("substr(key, 1, ?) = ?", len(prefix), prefix)

    def drop(self, prefix: str) -> None:
        self._drop(self.keys(prefix))

    def expire(self, key: str, at: float) -> None:
        with self._transaction("IMMEDIATE"):
            self._db.execute("UPDATE hashes SET expires = ? WHERE key = ?", (at, key))

    def tidy(self) -> None:
        self._drop(self._keys("expires <= ?", time.time()))

    def has_room(self, fields: int, payload: int) -> bool:
        return shutil.disk_usage(self._path.parent).free > payload + 6 * fields

    def close(self) -> None:
        self._db.close()

    def _table(self, key: str) -> str | None:
        found = self._db.execute("SELECT id FROM hashes WHERE key = ?", (key,)).fetchone()
        return f"hash{int(found[0])}" if found else None

    def _create(self, key: str) -> str:
        table = f"hash{self._db.execute('INSERT INTO hashes (key) VALUES (?)', (key,)).lastrowid}"
        # Not WITHOUT ROWID: there, passing a long row in a search means reading all of it.
        self._db.execute(f"CREATE TABLE {table} (field BLOB PRIMARY KEY, value BLOB)")
        return table

    def _select(
        self, key: str, columns: str, clause: str = "", *values: bytes
    ) -> list[tuple[bytes, ...]]:
        with self._transaction():
            table = self._table(key)
            query = f"SELECT {columns} FROM {table} {clause}"
            return self._db.execute(query, values).fetchall() if table else []

    def _keys(self, condition: str, *values: str | float) -> list[str]:
        with self._transaction():
            query = f"SELECT key FROM hashes WHERE {condition} ORDER BY key"
            return [key for (key,) in self._db.execute(query, values)]

    def _drop(self, keys: Sequence[str]) -> None:
        for key in keys:
            with self._transaction("IMMEDIATE"):
                if table := self._table(key):
                    self._db.execute(f"DROP TABLE {table}")
                    self._db.execute("DELETE FROM hashes WHERE key = ?", (key,))

    @contextmanager
    def _transaction(self, mode: str = "") -> Iterator[None]:
        with self._lock, self._plain_errors():
            if self._db.in_transaction:
                yield
                return
            self._db.execute(f"BEGIN {mode}")
            with self._db:
                yield

    @contextmanager
    def _plain_errors(self) -> Iterator[None]:
        try:
            yield
        except (sqlite3.Error, OSError) as error:
            cause = getattr(error, "strerror", error)
            raise StoreError(f"Cannot use {self._path.name}: {cause}.") from error
