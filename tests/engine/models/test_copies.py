"""Telling copied text from new text."""

from engine.models import copies
from tests.conftest import teach


def test_the_index_catches_long_runs_wherever_they_start(embedded):
    words = [f"w{n}" for n in range(60)]
    index = copies.load(embedded, teach(embedded, [" ".join(words), "a b"]).markov.version)
    assert all(index.count(" ".join(["x", *words[n : n + 12], "y"])) for n in range(49))
    assert not any(index.count(" ".join(["x", *words[n : n + 8], "y"])) for n in range(49))
    assert (index.count("a b"), index.count("b a")) == (1, 0)
    quoted = " ".join(words[:20])
    assert index.count(quoted + " x", given=len(quoted)) == 0
