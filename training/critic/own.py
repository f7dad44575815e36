"""A corpus's own critic, for a language that no shipped one reads."""

import threading

from engine.models import keys
from engine.models.records import Layout, Version
from engine.stores import Store
from training.critic import fitting, vocabulary
from training.lstm import hardware
from training.markov.languages import language
from training.markov.numbering import Numbered
from training.watching import Watcher

FEWEST_TOKENS = 50_000  # with less, it makes replies no better
_PASSES, _MOST_STEPS, _LANES, _SPAN = 16, 2400, 48, 24


def is_needed(text: Numbered, layout: Layout) -> bool:
    return layout is not Layout.RAW and len(text.ids) >= FEWEST_TOKENS and not language(text)


def recipe_for(tokens: int) -> fitting.Recipe:
    words = min(4000, round(3.5 * tokens**0.5))
    return fitting.Recipe(
        words=words,
        classes=words // 3,
        width=64,
        units=128,
        steps=min(_MOST_STEPS, _PASSES * tokens // (_LANES * _SPAN)),
        lanes=_LANES,
        span=_SPAN,
        negatives=128,
        rate=0.012,
        dropout=0.25,
        spread=0.4,
    )


def save(
    store: Store, version: Version, text: Numbered, watcher: Watcher, interrupted: threading.Event
) -> None:
    """It is too small to gain from a GPU."""
    recipe = recipe_for(len(text.ids))
    known = vocabulary.choose(text, recipe.words, recipe.classes)
    seen = vocabulary.seen_through(known, text)
    with watcher.bar("Critic") as advance:
        weights = fitting.fit(known, seen, recipe, hardware.choose("cpu"), advance, interrupted)
    store.put_blob(version.key(keys.CRITIC), weights)
