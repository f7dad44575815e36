"""Parting a numbered text by who said it."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from engine.models.records import Speaker
from training.corpus.cast import Cast
from training.markov import counting
from training.markov.numbering import Ints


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
