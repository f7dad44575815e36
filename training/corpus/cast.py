"""The speakers of a corpus who get a voice."""

from dataclasses import dataclass
from itertools import count

import numpy as np
from numpy.typing import NDArray

from engine.models.names import speaker_key
from engine.models.records import Speaker
from training.corpus import Corpus

MIN_MESSAGES, MAX_SPEAKERS = 10, 500
_LONGEST_NAME, _MOST_NAMES = 60, 8


@dataclass(frozen=True)
class Cast:
    speakers: tuple[Speaker, ...]
    said_by: NDArray[np.int16]
    """For each message: its speaker's place, counted from 1, or 0 for anyone else."""


def cast_of(corpus: Corpus) -> Cast:
    said_by = np.frombuffer(corpus.said_by, np.intc) + 1
    messages = np.bincount(said_by, minlength=1)
    messages[0] = 0
    places, speakers = np.zeros(len(messages), np.int16), dict[str, Speaker]()
    ranked = np.argsort(-messages, kind="stable")[:MAX_SPEAKERS]
    numbers = ranked[messages[ranked] >= MIN_MESSAGES]
    names = [corpus.speakers[number - 1][:_LONGEST_NAME] for number in numbers]
    plain = set(map(str.casefold, names))
    for number, name in zip(numbers, names, strict=True):
        stem = speaker_key(name) or "someone"
        keys = (stem if n == 1 else f"{stem[:35]}-{n}" for n in count(1))
        # Änn does not take the key that is Ann's very name.
        key = next(
            k for k in keys if k not in speakers and (k == name.casefold() or k not in plain)
        )
        others = corpus.other_names.get(corpus.speakers[number - 1], ())[-_MOST_NAMES:]
        speakers[key] = Speaker(
            name=name,
            key=key,
            messages=int(messages[number]),
            other_keys=tuple(filter(None, map(speaker_key, others))),
        )
        places[number] = len(speakers)
    return Cast(tuple(speakers.values()), places[said_by])
