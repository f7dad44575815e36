"""Where text may end."""

import pytest

from engine.text.endings import unpaired


@pytest.mark.parametrize(
    ("text", "count"),
    [
        ('she said "no" (twice)', 0),
        ("hello there :) and :-( too", 0),
        ("the boys' dog can't", 0),
        ("he said 'go' and „komm“ and »geh«", 0),
        ("「はい」と言った", 0),
        ("see (https://example.org/a)", 0),
        ("an (open one", 1),
        ('ends here." Then "opens', 2),
        ("stray) closer", 1),
        ("he said 'go", 1),
    ],
)
def test_unpaired_marks(text, count):
    assert unpaired(text) == count
