"""Tokens, endings and blocked words."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.blocklist import blocker, standing_words
from engine.endings import unpaired
from engine.errors import PrattleError
from engine.requests import parse_temperature
from engine.settings import Settings
from engine.tokens import END, START, Unit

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


@pytest.mark.parametrize(
    "text",
    [
        "ASS",
        "an áss!",
        "a s s",
        "a.s.s",
        "a\u200bss",
        "ａｓｓ",
        "_ass_",
        "bad  Word",
        "badword",
        "あ馬鹿だ",
    ],
)
def test_blocked_words_are_found_however_written(text):
    assert blocker(("ass", "bad word", "馬鹿"))(text)


@pytest.mark.parametrize("text", ["a classic assassin", "he has sat", "bad wording", "he'll pass"])
def test_innocent_words_pass(text):
    assert not blocker(("ass", "bad word", "hell"))(text)


def test_slurs_are_blocked_by_default_and_the_operator_adds_more(monkeypatch):
    monkeypatch.setenv("PRATTLE_BLOCKED_WORDS", "turnip, swede")
    holds = blocker(standing_words(Settings.load()))
    assert [holds(text) for text in ("a Chinaman", "Swedes", "fire retardant")] == [
        True,
        True,
        False,
    ]


@pytest.mark.parametrize(("typed", "value"), [("0", 0), ("1e-9", 1e-9), ("5", 5), ("0,7", 0.7)])
def test_temperatures(typed, value):
    assert parse_temperature(typed) == value


@pytest.mark.parametrize("typed", ["-1", "nan", "inf", "5.1", "warm", ""])
def test_bad_temperatures_are_refused_with_the_range(typed):
    with pytest.raises(PrattleError, match="0 to 5"):
        parse_temperature(typed)
