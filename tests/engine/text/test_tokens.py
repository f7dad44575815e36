"""Text to tokens and back."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.text.tokens import END, START, Unit

AWKWARD = [
    " ",
    "  ",
    "\n",
    "\t",
    "\r",
    "~",
    "~+",
    "~_",
    "~n",
    "~-",
    START,
    END,
    "a",
    "猫",
    "は",
    "カ",
]
AWKWARD += ["。", "http://x", "<a:W:1>", "\u200d", "\u0301", "👩", "\xa0", "ก"]
texts = st.one_of(st.text(), st.lists(st.sampled_from(AWKWARD)).map("".join))


@pytest.mark.parametrize("unit", Unit)
@given(texts)
def test_tokenising_loses_nothing(unit, text):
    tokens = unit.tokenise(text)
    assert unit.spell(tokens) == text
    assert all(
        token and token not in (START, END) and not set(token) & set(" \n\t\r") for token in tokens
    )


@pytest.mark.parametrize("unit", Unit)
@pytest.mark.parametrize(
    "whole", ["<a:Wave:123>", "https://Example.org/A_b?c=D", "👨‍👩‍👧‍👦", "🇳🇿", "👍🏽"]
)
def test_links_and_emoji_are_one_token(unit, whole):
    assert whole in unit.tokenise(f"see {whole} now")


def test_unspaced_scripts_are_split():
    assert Unit.WORD.tokenise("私はコーヒーが好きです。") == [
        "私",
        "~+は",
        "~+コーヒー",
        "~+が",
        "~+好",
        "~+きです。",
    ]
