"""The store on Redis: each hash is a Redis hash of the same name."""

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import chain
from typing import Any

import hiredis
from redis import RedisError, ResponseError

from engine.stores.base import REVISION, Store
from engine.stores.connections import connect, plain_errors, without_secrets

# Deleting first makes a full Redis run the rest, so that a model can be removed to make room.
_SWAP = f"""
if (redis.call('HGET', KEYS[1], '{REVISION}') or '') ~= ARGV[1] then return 0 end
if ARGV[2] == '1' then redis.call('DEL', KEYS[1]) end
for i = 3, #ARGV, 2 do redis.call('HSET', KEYS[1], ARGV[i], ARGV[i + 1]) end
return 1
"""
_BYTES_PER_FIELD = 32  # the least that Redis adds to a field of a large hash


class RedisStore(Store):
    def __init__(self, url: str) -> None:
        self._redis = connect(url)
        self.location = without_secrets(url)

    def command(self, *words: str | bytes | int) -> Any:
        with plain_errors():
            return self._redis.execute_command(*words)

    def get(self, key: str, field: str) -> bytes | None:
        value: bytes | None = self.command("HGET", key, field)
        return value

    def get_many(self, key: str, fields: Sequence[str]) -> list[bytes | None]:
        return list(self.command("HMGET", key, *fields)) if fields else []

    def read(self, key: str) -> dict[str, bytes]:
        return {field.decode(): value for field, value in self.command("HGETALL", key).items()}

    def scan(self, key: str) -> Iterator[list[bytes]]:
        cursor = None
        while cursor != 0:
            cursor, batch = self.command("HSCAN", key, cursor or 0, "COUNT", 2000)
            if batch:
                yield list(chain.from_iterable(batch.items()))

    def put(self, key: str, pairs: Sequence[bytes]) -> None:
        self.command("HSET", key, *pairs)

    def put_all(self, batches: Iterable[tuple[str, Sequence[bytes]]]) -> None:
        """Replies are read late, so Redis works on one core while the caller works on another."""
        pool = self._redis.connection_pool
        with plain_errors():
            connection, unread = pool.get_connection(), 0
            try:
                for key, pairs in batches:
                    words: Any = b"HSET", key, *pairs
                    connection.send_packed_command([hiredis.pack_command(words)])
                    unread += 1
                    while unread and connection.can_read():
                        connection.read_response()
                        unread -= 1
                for _ in range(unread):
                    connection.read_response()
            except BaseException:
                self._wait_for(connection)
                raise
            finally:
                pool.release(connection)

    def _wait_for(self, connection: Any) -> None:
        """Let the writes in flight land, so that none of them comes after the clean-up."""
        with suppress(RedisError):
            connection.send_command("ECHO", "done")
            while True:
                with suppress(ResponseError):
                    if connection.read_response() == b"done":
                        break
        connection.disconnect()

    def swap(self, key: str, revision: bytes, pairs: Sequence[bytes], whole: bool = True) -> bool:
        return bool(self.command("EVAL", _SWAP, 1, key, revision, int(whole), *pairs))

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
