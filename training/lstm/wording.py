"""What an LSTM part keeps of its corpus's words: copies to avoid, words to keep to, and habits."""

from collections import Counter

import numpy as np

from engine.lstm import habits, known_words
from engine.models import copies
from engine.models.records import Version
from engine.stores import Store
from engine.text.words import count_words
from engine.writing.habits import Habits
from training.corpus import Corpus
from training.corpus.cast import Cast
from training.markov.counting import occurrences
from training.markov.guarding import guard_of
from training.markov.numbering import Ints, Numbered
from training.markov.speakers import ids_by_speaker


def save(store: Store, version: Version, corpus: Corpus, text: Numbered, cast: Cast) -> None:
    copies.save(store, version, text.vocabulary, text.ids)
    if corpus.origin.private:
        guard_of(corpus, text).save(store, version)
    commonest = np.argsort(-occurrences(text.ids)[1:], kind="stable") + 1
    known_words.save(store, version, map(text.vocabulary.__getitem__, commonest))

    def counted(ids: Ints) -> Counter[str]:
        numbers, counts = np.unique(ids[ids > 0], return_counts=True)
        tokens = map(text.vocabulary.__getitem__, numbers.tolist())
        return count_words(zip(tokens, counts.tolist(), strict=True))

    if cast.speakers:
        everyone, said = counted(text.ids), ids_by_speaker(text.ids, cast)
        each = ((it, Habits.counted(counted(ids), everyone, it.messages)) for it, ids in said)
        habits.save(store, version, each)
