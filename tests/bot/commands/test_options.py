"""Reading options from a typed line."""

import pytest

from bot.commands import COMMANDS
from bot.commands.options import parse


@pytest.mark.parametrize(
    ("line", "values"),
    [
        ("1984 was a year", {"seed": "1984 was a year"}),
        ("-t 0.5 it  was --model m", {"seed": "it  was", "temperature": "0.5", "model": "m"}),
        ("it —Temp=2 was", {"seed": "it was", "temperature": "2"}),
        ("wait —what - a t-shirt--model", {"seed": "wait —what - a t-shirt--model"}),
        ('--about "the mill"', {"about": "the mill"}),
        ("-t -1", {"temperature": "-1"}),
    ],
)
def test_options_stand_anywhere(line, values):
    assert parse(line, COMMANDS["markov"].options) == values
