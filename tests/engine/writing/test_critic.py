"""The critic that ships."""

import pytest

from engine.text.tokens import END
from engine.writing.critic import network
from engine.writing.critic.vocabulary import CLASSES


def score(before, token):
    critic = network.load()
    return critic.score(critic.begin(before.split()), [0], [critic.vocabulary.see(token)])[0]


def test_it_is_small():
    assert network.WEIGHTS.stat().st_size <= 8_000_000


@pytest.mark.parametrize(
    ("before", "good", "bad"),
    [
        ("The old men in the garden", "were", "am"),
        ("She could not possibly", "have", "had"),
        ("He opened the door and", "walked", "walking"),
        ("It was neither good", "nor", "than"),
        ("i dont really", "know", "knows"),
    ],
)
def test_it_prefers_grammar(before, good, bad):
    assert score(before, good) > score(before, bad) + 1


def test_it_knows_a_whole_sentence():
    assert score("He sat down by the fire.", END) > score("When he sat down by the.", END) + 2


@pytest.mark.parametrize(
    ("token", "word", "opens", "stops"),
    [
        ('"Zorblax,', "~name", 1, False),
        ("DON’T!”", "don't", -1, True),
        ("(frobbing)", "~ing", 0, False),
        ("1984", "~number", 0, False),
        (":)", "~symbol", 0, False),
        ("~nthe", "the", 0, False),
    ],
)
def test_how_tokens_are_seen(token, word, opens, stops):
    vocabulary = network.load().vocabulary
    seen = vocabulary.see(token)
    assert (vocabulary.words[seen.word], seen.opens, seen.stops) == (word, opens, stops)
    assert tuple(vocabulary.words[: len(CLASSES)]) == CLASSES


def test_lanes_are_read_apart():
    critic = network.load()
    see, words = critic.vocabulary.see, ["men", "man", "men"]
    memory = critic.read(critic.begin(["The"]), [0, 0, 0], list(map(see, words)))
    together = critic.score(memory, [2, 1], [see("were")] * 2)
    assert together == pytest.approx([score("The men", "were"), score("The man", "were")], abs=1e-4)
