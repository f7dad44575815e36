"""A corpus's language."""

import numpy as np

from engine.writing.critic.choosing import COMMONEST, language_of
from training.markov.numbering import Numbered

_SAMPLE = 200_000  # tokens


def language(text: Numbered) -> str | None:
    """That of the shipped critic which reads it, if any does. `text` is in words."""
    tokens, counts = np.unique(text.ids[:: 1 + len(text.ids) // _SAMPLE], return_counts=True)
    commonest = np.argsort(-counts, kind="stable")[:COMMONEST]
    return language_of((text.vocabulary[tokens[n]], int(counts[n])) for n in commonest)
