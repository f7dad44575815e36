"""The keys and times that the bot and the workers agree on. `docs/redis.md` describes them."""

from engine.models import keys
from engine.models.records import KINDS
from engine.requests import Query, Request

STREAMS = {kind: keys.stream(kind) for kind in KINDS}
"""Markov requests have their own, so that they never wait behind an LSTM."""
GROUP = "workers"
HEARTBEAT = keys.HEARTBEAT

BEAT_SECONDS = 0.15
HEARTBEAT_MS = 850
DEADLINE_SECONDS = 15
KEEP_MS = 30_000
"""How long a stream or a reply list, and so a seed, outlives the last process that tends it."""
MAX_WAITING = 512  # requests in one stream
BUSY = "Prattle is busy just now. Try again in a moment."


_QUERIES = {query.__name__.encode(): query for query in Query.__subclasses__()}


def encode(query: Query) -> bytes:
    return f"{type(query).__name__} {query.model_dump_json(exclude_defaults=True)}".encode()


def decode(body: bytes) -> Query:
    name, _, fields = body.partition(b" ")
    return _QUERIES.get(name, Request).model_validate_json(fields)
