"""The terms that the judge backs up, so that replies alone would not show them missing."""

from random import Random

import numpy as np
import pytest

from engine.models import copies
from engine.models.privacy import Guard
from engine.text.endings import Balance
from engine.text.tokens import END
from engine.writing import terms
from engine.writing.discretion import Discretion
from engine.writing.search import Aim, Search
from engine.writing.tokens import recall
from tests.conftest import teach


class Forks:
    """A generator that takes either word of each `a|b` alike."""

    count = 1

    def __init__(self, text, random):
        self._words, self._random = iter(text.split()), random

    def extend(self, parents):
        options = next(self._words, END).split("|")
        return [recall(self._random.choice(options), None) for _ in parents]


def chosen(text, make_terms):
    found = set()
    for random in map(Random, range(30)):
        aim = Aim(len(text.split()), paths=8, draws=64, may_add_nothing=False)
        best = Search(Forks(text, random), make_terms(), (), aim, random).run()[0]
        found.add(" ".join(token.name for token in best))
    return found


def fit(texts):
    return np.array([0.5 * ("tea" in text) for text in texts])


@pytest.mark.parametrize(
    ("text", "term", "only"),
    [
        ("so (it was|was)", lambda: terms.Brackets(Balance()), "so (it was)"),
        ("so it was|was)", lambda: terms.Brackets(Balance()), "so it was"),
        ("so it was|happened", lambda: terms.Room(10), "so it was"),
        ("so some tea|rope", lambda: terms.Relevance(fit), "so some tea"),
        ("so some tea|rope", lambda: terms.Voice([{"tea": 2}], [14]), "so some tea"),
    ],
)
def test_a_term_decides_a_fork(text, term, only):
    assert len(chosen(text, list)) == 2
    assert chosen(text, lambda: [term()]) == {only}


def test_a_rare_word_is_never_taken():
    guard = Guard.of({"so", "some", "tea"}, ["arsenic"], np.empty(0, np.uint64))
    discretion = Discretion([guard], "", has_public=False)
    assert chosen("so some tea|arsenic", lambda: [terms.Privacy(discretion, ())]) == {"so some tea"}


def test_a_long_copy_is_left_before_it_is_whole(embedded):
    model = teach(embedded, ["a b c d e f g h i j k"])
    index = copies.load(embedded, model.markov.version)
    assert chosen("a b c d e f g h i|x", lambda: [terms.Copies(index, ())]) == {"a b c d e f g h x"}


def test_a_search_stops_once_no_longer_message_could_be_chosen():
    """One path in two may end after three words, and the other goes on for ever."""
    random, steps = Random(0), []
    lanes = Forks(f"so some tea {END}|and " + " ".join(f"w{n}" for n in range(30)), random)
    extend = lanes.extend
    lanes.extend = lambda parents: steps.append(parents) or extend(parents)
    (best,) = Search(lanes, [], (), Aim(3, 8, 64, may_add_nothing=False), random).run()
    assert len(best) == 3
    assert len(steps) < 8
