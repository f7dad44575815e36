"""Blocked words."""

import pytest

from engine.settings import Settings
from engine.text.blocklist import blocker, standing_words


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
