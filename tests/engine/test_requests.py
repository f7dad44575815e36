"""What is asked of the engine."""

import pytest

from engine.errors import PrattleError
from engine.requests import parse_temperature


@pytest.mark.parametrize(("typed", "value"), [("0", 0), ("1e-9", 1e-9), ("5", 5), ("0,7", 0.7)])
def test_temperatures(typed, value):
    assert parse_temperature(typed) == value


@pytest.mark.parametrize("typed", ["-1", "nan", "inf", "5.1", "warm", ""])
def test_bad_temperatures_are_refused_with_the_range(typed):
    with pytest.raises(PrattleError, match="0 to 5"):
        parse_temperature(typed)
