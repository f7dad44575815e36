"""What an LSTM part keeps of its corpus's words: copies to avoid, words to keep to, and habits."""

from collections import Counter

import numpy as np

from engine.lstm import habits, known_words
from engine.models import copies
from engine.models.records import Version
from engine.stores import Store
from engine.text.tokens import Unit
from engine.text.words import words_of
from training.cast import Cast, ids_by_speaker
from training.corpus import Corpus
from training.markov.counting import occurrences
from training.markov.numbering import Ints, number


def save(store: Store, version: Version, corpus: Corpus, cast: Cast) -> None:
    text = number(corpus.data, Unit.WORD)
    copies.save(store, version, text.vocabulary, text.ids)
    commonest = np.argsort(-occurrences(text.ids)[1:], kind="stable") + 1
    known_words.save(store, version, map(text.vocabulary.__getitem__, commonest))

    def counted(ids: Ints) -> Counter[str]:
        words = Counter[str]()
        numbers, counts = np.unique(ids[ids > 0], return_counts=True)
        for token, count in zip(numbers.tolist(), counts.tolist(), strict=True):
            for word in words_of([text.vocabulary[token]]):
                words[word] += count
        return words

    if said := {speaker.key: counted(ids) for speaker, ids in ids_by_speaker(text.ids, cast)}:
        habits.save(store, version, said, counted(text.ids))
