"""The writer of each kind of part. Each is imported when it is first needed, and torch with it."""

from functools import cache
from pkgutil import resolve_name
from typing import Any

from engine.cache import Cache
from engine.errors import DamageError
from engine.models import copies, keys
from engine.models.privacy import Guard
from engine.models.records import Kind, Model, Part
from engine.stores import Store
from engine.text.tokens import Unit
from engine.writing.critic.choosing import shipped
from engine.writing.critic.network import Critic
from engine.writing.writer import Writer

_WRITERS: dict[Kind, str] = {
    "markov": "engine.markov.writer:MarkovWriter",
    "lstm": "engine.lstm.writer:LstmWriter",
}


@cache
def writer_of(kind: Kind) -> type[Writer[Any, Any]]:
    found: type[Writer[Any, Any]] = resolve_name(_WRITERS[kind])
    return found


def critic_of(store: Store, cache: Cache, model: Model, kind: Kind) -> Critic | None:
    """The model's own, which is trained and kept with its LSTM, or else a shipped one."""
    text, chain, network = model.parts[kind].origin.text, model.markov, model.lstm
    if network and network.has_critic and network.origin.text == text:
        key = network.version.key(keys.CRITIC)
        return cache.get((network.version.nonce, "critic"), lambda: Critic(store.get_blob(key)))
    if chain and chain.unit is Unit.WORD and chain.origin.text == text:
        kind = "markov"  # which knows its words better than an LSTM does
    language = writer_of(kind).of(store, model, kind, cache).language
    return shipped(language) if language else None


def verify(store: Store, part: Part, *, thorough: bool = False) -> None:
    """Refuse a part that is not whole."""
    try:
        copies.load(store, part.version).verify()
        Guard.load(store, part.version)
        writer_of(part.kind).verify(store, part, thorough)
    except DamageError as error:
        raise error.named(part.version.name) from None
