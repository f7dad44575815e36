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
        ("temp=0.5 a=b -m zippy it", {"seed": "a=b it", "temperature": "0.5", "model": "zippy"}),
        ("--about Irene Adler -t 1", {"about": "Irene Adler", "temperature": "1"}),
        ("hi --as romeo --min-length 90", {"seed": "hi", "voice": "romeo", "min_length": "90"}),
        ("well —as I said", {"seed": "well —as I said"}),
        ("-t -1", {"temperature": "-1"}),
    ],
)
def test_options_stand_anywhere(line, values):
    assert parse(line, COMMANDS["markov"].options) == values
