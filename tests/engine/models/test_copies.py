"""Telling copied text from new text."""

import pytest

from engine.models import copies
from tests.conftest import teach


def test_the_index_catches_long_runs_wherever_they_start(embedded):
    words = [f"w{n}" for n in range(60)]
    index = copies.load(embedded, teach(embedded, [" ".join(words), "a b"]).markov.version)
    for n in range(49):
        text = " ".join(["x", *words[n : n + 12], "y"])
        assert 9 <= len(text[: index.check(text).safe].split()) <= 12
        assert index.check(" ".join(["x", *words[n : n + 8], "y"])) == (False, None)
    assert (index.check("a b"), index.check("b a")) == ((True, None), (False, None))
    quoted = " ".join(words[:20])
    assert index.check(quoted + " x", given=len(quoted)) == (False, None)


@pytest.mark.parametrize("size", range(8, 13))
def test_a_long_message_is_caught_inside_a_longer_text(embedded, size):
    message = " ".join(f"w{n}" for n in range(size))
    index = copies.load(embedded, teach(embedded, [message]).markov.version)
    text = f"so {message} then"
    assert message not in text[: index.check(text).safe or len(text)]
