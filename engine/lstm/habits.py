"""Each speaker's habits, kept beside the network. A row in that is too little to hold them."""

import json
from collections.abc import Iterable
from dataclasses import asdict

from engine.errors import DamageError
from engine.models import keys
from engine.models.records import Speaker, Version
from engine.stores import Store
from engine.writing.habits import Habits


def save(store: Store, version: Version, habits: Iterable[tuple[Speaker, Habits]]) -> None:
    rows = ((it.key, json.dumps(asdict(own), ensure_ascii=False)) for it, own in habits)
    store.put_all((version.key(keys.HABITS), list(map(str.encode, row))) for row in rows)


def load(store: Store, version: Version, speaker: Speaker) -> Habits:
    """Format 2 has only log odds, the commonest word first, so there Zipf's law gives counts."""
    try:
        stored = json.loads(store.get(version.key(keys.HABITS), speaker.key) or "")
    except ValueError:
        raise DamageError("a speaker's words are missing") from None
    if "log_odds" in stored:
        return Habits(**stored)
    counts = {word: speaker.messages / rank for rank, word in enumerate(stored, 1)}
    return Habits.of(stored, counts, speaker.messages)
