"""The speakers of a corpus who get a voice."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import count, pairwise

import numpy as np
from numpy.typing import NDArray

from engine.models.names import speaker_key
from engine.models.records import Speaker
from training.corpus import Corpus
from training.markov import counting
from training.markov.numbering import Ints

MIN_MESSAGES, MAX_SPEAKERS = 10, 500
_LONGEST_NAME = 60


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
    for number in np.argsort(-messages, kind="stable")[:MAX_SPEAKERS]:
        if messages[number] < MIN_MESSAGES:
            break
        name = corpus.speakers[number - 1][:_LONGEST_NAME]
        stem = speaker_key(name) or "someone"
        key = next(
            k for n in count(1) if (k := stem if n == 1 else f"{stem[:35]}-{n}") not in speakers
        )
        speakers[key] = Speaker(name=name, key=key, messages=int(messages[number]))
        places[number] = len(speakers)
    return Cast(tuple(speakers.values()), places[said_by])


def ids_by_speaker(ids: Ints, cast: Cast) -> Iterator[tuple[Speaker, Ints]]:
    """Each speaker's messages, as a corpus of their own."""
    if not cast.speakers:
        return
    places, came_from = counting.stable_order(
        cast.said_by.repeat(np.diff(np.flatnonzero(ids == 0)))
    )
    bounds = np.ascontiguousarray(places).searchsorted(np.arange(1, len(cast.speakers) + 2))
    for speaker, (start, stop) in zip(cast.speakers, pairwise(bounds), strict=True):
        yield speaker, np.append(ids[:1], ids[1:][came_from[start:stop]])
