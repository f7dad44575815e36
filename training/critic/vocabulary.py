"""Choosing a critic's words and classes. Nothing here knows any one language."""

from collections import Counter

import numpy as np
from numpy.typing import NDArray

from engine.text.words import split
from engine.writing.critic.vocabulary import BASIC_CLASSES, Vocabulary, classes_of, entry
from training.markov.counting import occurrences
from training.markov.numbering import Numbered

_STRETCHES = 400


def choose(text: Numbered, words: int, classes: int) -> Vocabulary:
    """The most widespread words, since a name is common only in its own book or week."""
    spelled = [split(token)[1] for token in text.vocabulary]
    spelled[0], counts = "", occurrences(text.ids)
    entries, of_token = np.unique(np.array(list(map(entry, spelled)), object), return_inverse=True)
    uses, spread = np.bincount(of_token, counts), np.zeros(len(entries))
    for stretch in np.array_split(text.ids, _STRETCHES):
        spread[np.unique(of_token[stretch])] += 1
    ranked = [n for n in np.lexsort((-uses, -spread)) if entries[n][:1].isalpha()][:words]
    listed = dict.fromkeys(entries[sorted(ranked, key=lambda n: -uses[n])])

    needed = Counter[str]()
    for word, count in zip(spelled, counts.tolist(), strict=True):
        if entry(word) not in listed:
            needed.update(dict.fromkeys(classes_of(word), count))
    common = (name for name, _ in needed.most_common(classes))
    return Vocabulary([*dict.fromkeys([*BASIC_CLASSES, *common]), *listed])


def seen_through(vocabulary: Vocabulary, text: Numbered) -> NDArray[np.int16]:
    """[tokens, 3]: each one's word, opening and mark."""
    return np.array(list(map(vocabulary.see, text.vocabulary)), np.int16)[text.ids]
