"""Blocked words."""

import re
import unicodedata
from random import Random

import pytest

from engine.settings import Settings
from engine.text.blocklist import blocklist, standing_words
from engine.text.profanity import PROFANITY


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
    assert blocklist(("ass", "bad word", "馬鹿")).finds(text)


@pytest.mark.parametrize("text", ["a classic assassin", "he has sat", "bad wording", "he'll pass"])
def test_innocent_words_pass(text):
    assert not blocklist(("ass", "bad word", "hell")).finds(text)


def test_slurs_are_blocked_by_default_and_the_operator_adds_more(monkeypatch):
    monkeypatch.setenv("PRATTLE_BLOCKED_WORDS", "turnip, swede")
    holds = blocklist(standing_words(Settings.load())).finds
    assert all(map(holds, ("a Chinaman", "You're a fag!", "Swedes")))
    assert not any(map(holds, ("fire retardant", "Fagin")))


UNSEEN = [
    chr(code) for code in range(0x110000) if unicodedata.category(chr(code)) in ("Cf", "Mn", "Me")
]


def test_no_invisible_character_or_mark_hides_a_word():
    finds = blocklist(("turnip",)).finds
    hidden = [c for c in [*UNSEEN, *"\u3164\uffa0\x01\x7f\U000e0080"] if not finds(f"tur{c}nip")]
    assert hidden == ["\u0345"]  # a letter once its case is folded, and visible


@pytest.mark.parametrize(("word", "other"), [("काम", "कम"), ("ばか", "はか"), ("ข้าว", "ขาว")])
def test_marks_that_spell_are_kept(word, other):
    assert [blocklist((word,)).finds(text) for text in (word, other)] == [True, False]


def test_a_long_list_compiles_no_patterns(monkeypatch):
    letters = "".join(Random(0).choices("abcdefghij", k=473))
    words = tuple(letters[at : at + size] for at in range(1, 251) for size in (8, 30))
    finds = blocklist(words).finds
    assert finds(f"an {words[77]}!")
    monkeypatch.setattr(re._compiler, "compile", None)
    assert not finds(letters)


def test_masking_hides_as_little_as_it_can():
    mask = blocklist(("turnip", "old marta")).mask
    assert mask("a Turnip, ok\nold marta sat\nfine") == "a (blocked) ok\n(blocked)\nfine"
    assert mask("old\nmarta") == "(blocked)"


@pytest.mark.parametrize(
    ("word", "found", "passed"),
    [
        ("darn*", ["darn", "DÁRNED it", "d a r n", "(darnation)"], ["goldarn", "dar nothing"]),
        ("*darn", ["goldarn!", "darn"], ["darned"]),
        ("*darn*", ["goldarned"], ["cedar nuts"]),
        ("d*rn", ["darn", "durn", "d*rn"], ["do turn", "darned"]),
        ("gosh darn*", ["Gosh  darned", "gosh-darned"], ["gosh, so darned", "darned"]),
        ("a*", ["a"], ["apple"]),  # as an earlier release stored it
        ("*", [], ["anything"]),
    ],
)
def test_a_star_stands_for_any_letters_of_one_word(word, found, passed):
    assert list(filter(blocklist((word,)).finds, found + passed)) == found


def test_clean_catches_swearing_and_leaves_ordinary_words():
    rude = ["Motherfuckin' hell", "bullshit", "you bitches", "f**k", "Goddammit", "sexy", "tits"]
    polite = ["isn't it?", "it's hit", "Scunthorpe", "a cocktail", "as soon as", "Dickens", "Essex"]
    polite += ["an analysis", "the therapist", "a title", "to assume", "grapes", "a cucumber"]
    assert list(filter(blocklist(PROFANITY).finds, rude + polite)) == rude
