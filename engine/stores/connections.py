"""Connecting to Redis, and saying plainly when that fails."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any
from urllib.parse import urlsplit

import redis

from engine.errors import PrattleError, StoreError

_OPTIONS = {"socket_timeout": 5, "socket_connect_timeout": 2, "protocol": 2}
_BAD_URL = "A Redis URL must look like redis://localhost:6379/0."
_BAD_PASSWORD = (
    "A Redis URL must look like redis://:password@localhost:6379/0, with any / ? # [ ] or % in "
    "the password escaped as %2F %3F %23 %5B %5D or %25."
)


def connect(url: str, flavour: Any = redis) -> Any:
    """A client that never repeats a command by itself, and waits rather than fails when busy.

    `flavour` is `redis` or `redis.asyncio`.
    """
    try:
        if "@" in url and "@" not in urlsplit(url).netloc:  # the password was cut short
            raise ValueError
        pool = flavour.BlockingConnectionPool.from_url(url, **_OPTIONS)
        pool.connection_class(
            **pool.connection_kwargs
        )  # options are otherwise checked at first use
    except ValueError:
        raise PrattleError(_BAD_PASSWORD if "@" in url else _BAD_URL) from None
    except (TypeError, redis.RedisError):
        raise PrattleError("A Redis URL has an option after its ? that is not known.") from None
    return flavour.Redis.from_pool(pool)


def without_secrets(url: str) -> str:
    parts = urlsplit(url)
    return f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}{parts.path}"


@contextmanager
def plain_errors() -> Iterator[None]:
    """Turn redis-py's errors into messages that can be shown in a channel: no address in them."""
    try:
        yield
    except redis.AuthenticationError as error:
        raise StoreError("Redis refused the password.", "Check the one in the URL.") from error
    except redis.OutOfMemoryError as error:
        raise StoreError("Redis is full.", "Raise its maxmemory, or remove a model.") from error
    except (redis.ConnectionError, redis.TimeoutError) as error:
        raise StoreError("Redis is not answering.", "Check that it runs at REDIS_URL.") from error
    except redis.RedisError as error:
        raise StoreError(f"Redis refused a command: {error}") from error


def run_all(pipe: Any) -> list[Any]:
    return unless_refused(pipe.execute(raise_on_error=False))


def unless_refused(replies: list[Any]) -> list[Any]:
    """Raise the first refusal as Redis gave it. redis-py would add the command, and so its text."""
    for reply in replies:
        if isinstance(reply, Exception):
            raise reply
    return replies
