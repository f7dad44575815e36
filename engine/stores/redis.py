"""The store on Redis: each hash is a Redis hash of the same name."""

import math
import re
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from itertools import chain
from typing import Any

from redis import ResponseError

from engine.stores.base import REVISION, Batch, Moves, Store
from engine.stores.connections import connect, plain_errors, unless_refused, without_secrets

# Deleting first makes a full Redis run the rest, so that a model can be removed to make room.
_SWAP = f"""
if (redis.call('HGET', KEYS[1], '{REVISION}') or '') ~= ARGV[1] then return 0 end
for i = 2, #KEYS, 2 do
    if redis.call('EXISTS', KEYS[i]) == 1 then redis.call('RENAME', KEYS[i], KEYS[i + 1]) end
end
if ARGV[2] == '1' then redis.call('DEL', KEYS[1]) end
for i = 3, #ARGV, 2 do redis.call('HSET', KEYS[1], ARGV[i], ARGV[i + 1]) end
return 1
"""
_FIELDS_A_COMMAND = 250  # few, since every reader waits while a command runs
_LOOK_SECONDS, _IDLE_READS, _ACTIVE_SECONDS = 0.1, 3, 2
_USUAL_LENGTH = 1000  # bytes of a word
_BYTES_PER_FIELD = 32  # the least that Redis adds to a field of a large hash


class RedisStore(Store):
    _GROUP, _AHEAD, _WRITERS = 6, 240, 2  # with two, Redis never waits for Python

    def __init__(self, url: str) -> None:
        self._redis = connect(url)
        self.location = without_secrets(url)
        self._commands = 0  # its own reads are no reason to make way
        self._readers = _Readers(
            lambda: self.info("stats").get("keyspace_hits", 0) - self._commands
        )

    def command(self, *words: str | bytes | int) -> Any:
        self._commands += 1
        encoded = [word if isinstance(word, bytes) else str(word).encode() for word in words]
        return self._exchange(_packed(encoded), 1)[0]

    def get(self, key: str, field: str) -> bytes | None:
        value: bytes | None = self.command("HGET", key, field)
        return value

    def get_many(self, key: str, fields: Sequence[str]) -> list[bytes | None]:
        return list(self.command("HMGET", key, *fields)) if fields else []

    def read(self, key: str) -> dict[str, bytes]:
        cells = self.command("HGETALL", key)
        return dict(zip(map(bytes.decode, cells[::2]), cells[1::2], strict=True))

    def scan(self, key: str) -> Iterator[list[bytes]]:
        cursor = None
        while cursor != b"0":
            cursor, batch = self.command("HSCAN", key, cursor or 0, "COUNT", 2000)
            if batch:
                yield batch

    def _prepare(self, batches: Sequence[Batch]) -> Callable[[], object]:
        commands = [
            _packed([b"HSET", key.encode(), *pairs[start : start + 2 * _FIELDS_A_COMMAND]])
            for key, pairs in batches
            for start in range(0, len(pairs), 2 * _FIELDS_A_COMMAND)
        ]
        return partial(self._write, commands)

    def _write(self, commands: list[bytes]) -> None:
        """Redis runs all that one client has sent before it turns to the next. So while it has
        readers, it is sent one command at a time."""
        at_once = 1 if len(commands) < 2 or self._readers.are_active() else len(commands)
        for start in range(0, len(commands), at_once):
            sent = commands[start : start + at_once]
            self._exchange(b"".join(sent), len(sent))

    def _exchange(self, commands: bytes, count: int) -> list[Any]:
        """Send packed commands and read every reply. redis-py's client would only add time."""
        pool, replies = self._redis.connection_pool, []
        with plain_errors():
            connection = pool.get_connection()
            try:
                connection.send_packed_command([commands])
                for _ in range(count):
                    try:
                        replies.append(connection.read_response())
                    except ResponseError as error:
                        replies.append(error)
            finally:
                pool.release(connection)
            return unless_refused(replies)

    def swap(
        self,
        key: str,
        revision: bytes,
        pairs: Sequence[bytes],
        whole: bool = True,
        moves: Moves = (),
    ) -> bool:
        keys = [key, *chain.from_iterable(moves)]
        return bool(self.command("EVAL", _SWAP, len(keys), *keys, revision, int(whole), *pairs))

    def size(self, key: str) -> int:
        return int(self.command("HLEN", key))

    def keys(self, prefix: str) -> list[str]:
        pattern = re.sub(r"[\\*?\[\]]", r"\\\g<0>", prefix) + "*"
        with plain_errors():
            return sorted({key.decode() for key in self._redis.scan_iter(pattern, count=2000)})

    def delete(self, keys: Sequence[str]) -> None:
        if keys:
            self.command("UNLINK", *keys)

    def expire(self, key: str, at: float) -> None:
        self.command("PEXPIREAT", key, int(at * 1000))

    def tidy(self) -> None:
        """Redis expires keys by itself."""

    def purge(self) -> None:
        """Its log holds deleted keys until it is written again."""
        logged = self.info("persistence").get("aof_enabled")
        with plain_errors(), suppress(ResponseError):  # it is not allowed, or is under way
            if logged:
                self._redis.bgrewriteaof()

    def has_room(self, fields: int, payload: int) -> bool:
        memory = self.info("memory")
        needed = memory.get("used_memory", 0) + fields * _BYTES_PER_FIELD + payload
        return not 0 < memory.get("maxmemory", 0) < needed

    def evicts(self) -> bool:
        """The `volatile` policies take only keys that expire, and a model's never do."""
        memory = self.info("memory")
        return bool(memory.get("maxmemory")) and "allkeys" in memory.get("maxmemory_policy", "")

    def info(self, section: str = "default") -> dict[str, Any]:
        """Nothing, where this user may not ask or the command is disabled."""
        with plain_errors(), suppress(ResponseError):
            return dict(self._redis.info(section))
        return {}

    def close(self) -> None:
        self._redis.close()


class _Headers(dict[int, bytes]):
    """What is sent between a word and the next, by the latter's length."""

    def __missing__(self, length: int) -> bytes:
        header = b"\r\n$%d\r\n" % length
        return self.setdefault(length, header) if length < _USUAL_LENGTH else header


_HEADERS = _Headers()


def _packed(words: Sequence[bytes]) -> bytes:
    """A command as it is sent, in about half the time that hiredis takes."""
    cells = [b"\r\n"] * (2 * len(words) + 2)
    cells[0] = b"*%d" % len(words)
    cells[1:-1:2], cells[2::2] = map(_HEADERS.__getitem__, map(len, words)), words
    return b"".join(cells)


class _Readers:
    """Tells from a running count of reads whether there are more than idle workers make."""

    def __init__(self, count_reads: Callable[[], int]) -> None:
        self._count_reads, self._reads = count_reads, math.inf
        self._next_look = self._active_until = 0.0

    def are_active(self) -> bool:
        if (now := time.monotonic()) >= self._next_look:
            self._next_look = now + _LOOK_SECONDS
            before, self._reads = self._reads, self._count_reads()
            if self._reads - before > _IDLE_READS:
                self._active_until = now + _ACTIVE_SECONDS
        return now < self._active_until
