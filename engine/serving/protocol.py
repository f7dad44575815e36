"""What the bot and the workers agree on. `docs/redis.md` describes it.

Redis may save any key to disk, so a stream holds only tickets. The worker that takes a ticket asks
its bot for the query, and answers, over Pub/Sub, which is never saved.
"""

import secrets
from collections.abc import Iterable, Mapping

from engine.models import keys
from engine.requests import Query, Request
from engine.stores import Store

GROUP = "workers"
WANTED, ANSWERS = b"?", b"="  # how a message to a bot begins

BEAT_SECONDS = 0.15
HEARTBEAT_MS = 850
KEEP_MS = 30_000
"""How long a stream outlives the last process that tends it."""
_QUERIES = {query.__name__.encode(): query for query in Query.__subclasses__()}
_ID = "id"


def queue_tag(store: Store, queue: Store) -> str:
    """What sets this store's requests apart, on a queue that other stores may use too."""
    identity = store.get(keys.IDENTITY, _ID) or store.change(
        keys.IDENTITY, lambda fields: fields.setdefault(_ID, secrets.token_hex(6).encode())
    )
    return "" if queue.get(keys.IDENTITY, _ID) == identity else identity.decode()


def encode(query: Query) -> bytes:
    return f"{type(query).__name__} {query.model_dump_json(exclude_defaults=True)}".encode()


def decode(body: bytes) -> Query:
    name, _, fields = body.partition(b" ")
    return _QUERIES.get(name, Request).model_validate_json(fields)


def pack(bodies: Mapping[bytes, bytes]) -> bytes:
    """A line for each ticket. JSON holds no line break."""
    return b"\n".join(ticket + b" " + body for ticket, body in bodies.items())


def unpack(message: bytes) -> Iterable[tuple[bytes, bytes]]:
    return (line.partition(b" ")[::2] for line in message.split(b"\n"))
