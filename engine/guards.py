"""The guard of each private model, wherever it has to come from."""

from engine.cache import Cache
from engine.errors import PrattleError
from engine.markov.guarding import guard_from_tables
from engine.models.privacy import Guard
from engine.models.records import Kind, Model
from engine.stores import Store


def guard_of(store: Store, cache: Cache, model: Model, kind: Kind) -> Guard:
    part, chain = model.parts[kind], model.markov

    def load() -> Guard:
        if stored := Guard.load(store, part.version):
            return stored
        if chain and chain.origin.text == part.origin.text:
            return Guard.load(store, chain.version) or guard_from_tables(store, chain)
        raise PrattleError(
            f"The LSTM of {model.name} is private, but cannot tell what was said only once.",
            "Train it again.",
        )

    return cache.get((part.version.nonce, "guard"), load)
