"""The store in one SQLite file: a table for each hash, and a directory of them."""

import os
import shutil
import sqlite3
import threading
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from itertools import chain, islice
from pathlib import Path, PurePath
from urllib.parse import quote

from engine.errors import StoreError
from engine.stores.base import REVISION, Batch, Fields, Moves, Store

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
_ROWS_PER_STATEMENT = 400
_RUN, _BATCH = 400, 4000  # batches that are sorted together; cells in one


class SqliteStore(Store):
    """Reads and writes have a connection each, so a read never queues behind a waiting write."""

    _GROUP, _AHEAD, _WRITERS = 16, 8, 1
    _SCANNED = 2000  # rows at a time

    def __init__(self, path: Path, *, foreign: bool = False) -> None:
        """A `foreign` file is only read, and is not trusted."""
        self.location, self._path = str(path), path
        with self._plain_errors():
            if not foreign:
                path.parent.mkdir(parents=True, exist_ok=True)
            uri = file_uri(path.resolve()) + ("?immutable=1" if foreign or _is_frozen(path) else "")
            self._reader, self._writer = _Connection(uri), _Connection(uri)
            db = self._reader.db
            if foreign:
                # Views and triggers are programs, and a file from elsewhere gets to run none.
                db.set_authorizer(lambda *a: sqlite3.SQLITE_DENY if a[4] else sqlite3.SQLITE_OK)
            elif not db.execute("SELECT 1 FROM sqlite_master WHERE name = 'hashes'").fetchone():
                db.executescript(_NEW_FILE)

    def get(self, key: str, field: str) -> bytes | None:
        return self.get_many(key, [field])[0]

    def get_many(self, key: str, fields: Sequence[str]) -> list[bytes | None]:
        with self._reading() as db:
            table = _table(db, key)
            return [_value(db, table, field) for field in fields]

    def read(self, key: str) -> Fields:
        return {field.decode(): value for field, value in self._select(key, "field, value")}

    def scan(self, key: str) -> Iterator[list[bytes]]:
        clause, first = f"WHERE field >= ? ORDER BY field LIMIT {self._SCANNED}", b""
        while rows := self._select(key, "field, value", clause, first):
            yield list(chain.from_iterable(rows))
            first = rows[-1][0] + b"\0"

    def _prepare(self, batches: Sequence[Batch]) -> Callable[[], object]:
        def write() -> None:
            with self._writing() as db:
                for key, pairs in batches:
                    _insert(db, _table(db, key) or _create(db, key), pairs)

        return write

    def fill(self, key: str, batches: Iterable[Sequence[bytes]]) -> None:
        super().fill(key, _in_runs(batches))

    def swap(
        self,
        key: str,
        revision: bytes,
        pairs: Sequence[bytes],
        whole: bool = True,
        moves: Moves = (),
    ) -> bool:
        with self._writing() as db:
            table = _table(db, key)
            if (_value(db, table, REVISION) or b"") != revision:
                return False
            for old, new in moves:
                if _table(db, old):
                    _drop(db, new)
                    db.execute("UPDATE hashes SET key = ? WHERE key = ?", (new, old))
            if table and whole:
                db.execute(f"DELETE FROM {table}")
            _insert(db, table or _create(db, key), pairs)
        self._checkpoint("PASSIVE")  # syncs, so a published model outlives a power cut
        return True

    def size(self, key: str) -> int:
        return sum(int(row[0]) for row in self._select(key, "count(*)"))

    def keys(self, prefix: str) -> list[str]:
        return self._keys("substr(key, 1, ?) = ?", len(prefix), prefix)

    def delete(self, keys: Sequence[str]) -> None:
        if not keys:
            return
        with self._writing() as db:
            for key in keys:
                _drop(db, key)
        self._checkpoint("TRUNCATE")  # or the log would go on holding what was deleted

    def expire(self, key: str, at: float) -> None:
        with self._writing() as db:
            db.execute("UPDATE hashes SET expires = ? WHERE key = ?", (at, key))

    def tidy(self) -> None:
        self.delete(self._keys("expires <= ?", time.time()))

    def has_room(self, fields: int, payload: int) -> bool:
        return shutil.disk_usage(self._path.parent).free > payload + 6 * fields

    def evicts(self) -> bool:
        return False

    def is_sound(self) -> bool:
        """Whether the file's structure holds, and every index agrees with its table."""
        with self._reading() as db:
            return db.execute("PRAGMA integrity_check(1)").fetchall() == [("ok",)]

    def close(self) -> None:
        for connection in (self._writer, self._reader):
            with connection.lock:
                connection.db.close()

    def _select(
        self, key: str, columns: str, clause: str = "", *values: bytes
    ) -> list[tuple[bytes, ...]]:
        with self._reading() as db:
            table = _table(db, key)
            query = f"SELECT {columns} FROM {table} {clause}"
            return db.execute(query, values).fetchall() if table else []

    def _keys(self, condition: str, *values: str | float) -> list[str]:
        with self._reading() as db:
            query = f"SELECT key FROM hashes WHERE {condition} ORDER BY key"
            return [key for (key,) in db.execute(query, values)]

    def _checkpoint(self, mode: str) -> None:
        with self._writer.lock, self._plain_errors():
            self._writer.db.execute(f"PRAGMA wal_checkpoint({mode})")

    def _reading(self) -> AbstractContextManager[sqlite3.Connection]:
        return self._transaction(self._reader, "BEGIN")

    def _writing(self) -> AbstractContextManager[sqlite3.Connection]:
        return self._transaction(self._writer, "BEGIN IMMEDIATE")

    @contextmanager
    def _transaction(self, connection: "_Connection", begin: str) -> Iterator[sqlite3.Connection]:
        with connection.lock, self._plain_errors(), connection.db as db:
            db.execute(begin)
            yield db

    @contextmanager
    def _plain_errors(self) -> Iterator[None]:
        try:
            yield
        except (sqlite3.Error, OSError) as error:
            cause = getattr(error, "strerror", error)
            raise StoreError(f"Cannot use {self._path.name}: {cause}.") from error


class _Connection:
    def __init__(self, uri: str) -> None:
        self.lock = threading.Lock()
        self.db = sqlite3.connect(
            uri, uri=True, timeout=120, isolation_level=None, check_same_thread=False
        )
        self.db.executescript(_EACH_CONNECTION)


def file_uri(path: PurePath) -> str:
    """`as_uri` would make a Windows share's server the URI's host, which SQLite refuses."""
    return "file:///" + quote(os.fsencode(path.as_posix().removeprefix("/")), safe="/:")


def _is_frozen(path: Path) -> bool:
    """Whether no log can be kept beside the file, and no other process keeps one."""
    return not (os.access(path.parent, os.W_OK) or Path(f"{path}-wal").exists())


def _in_runs(batches: Iterable[Sequence[bytes]]) -> Iterator[Sequence[bytes]]:
    """Redis gives fields in no order, and rows so scattered would each rewrite a page of index."""
    for first in (waiting := iter(batches)):
        if list(first[::2]) == sorted(first[::2]):
            yield first
            continue
        cells = list(chain(first, *islice(waiting, _RUN)))
        fields = cells[::2]
        order = sorted(range(len(fields)), key=fields.__getitem__)
        cells[::2], cells[1::2] = (map(side.__getitem__, order) for side in (fields, cells[1::2]))
        yield from (cells[start : start + _BATCH] for start in range(0, len(cells), _BATCH))


def _table(db: sqlite3.Connection, key: str) -> str | None:
    found = db.execute("SELECT id FROM hashes WHERE key = ?", (key,)).fetchone()
    return f"hash{int(found[0])}" if found else None


def _create(db: sqlite3.Connection, key: str) -> str:
    table = f"hash{db.execute('INSERT INTO hashes (key) VALUES (?)', (key,)).lastrowid}"
    # Not WITHOUT ROWID: there, passing a long row in a search means reading all of it.
    db.execute(f"CREATE TABLE {table} (field BLOB PRIMARY KEY, value BLOB)")
    return table


def _drop(db: sqlite3.Connection, key: str) -> None:
    if table := _table(db, key):
        db.execute(f"DROP TABLE {table}")
        db.execute("DELETE FROM hashes WHERE key = ?", (key,))


def _value(db: sqlite3.Connection, table: str | None, field: str) -> bytes | None:
    query = f"SELECT value FROM {table} WHERE field = ?"
    found = db.execute(query, (field.encode(),)).fetchone() if table else None
    return found[0] if found else None


def _insert(db: sqlite3.Connection, table: str, pairs: Sequence[bytes]) -> None:
    for start in range(0, len(pairs), 2 * _ROWS_PER_STATEMENT):
        # sqlite3 looks for an adapter for every `bytes`, but binds a `bytearray` at once.
        cells = list(map(bytearray, pairs[start : start + 2 * _ROWS_PER_STATEMENT]))
        rows = ",".join(["(?,?)"] * (len(cells) // 2))
        db.execute(f"INSERT OR REPLACE INTO {table} VALUES {rows}", cells)
