"""Speakers and mixes, from the chain."""

from collections import Counter
from random import Random

import pytest

from engine.markov.votes import Tallies
from tests.conftest import ask, teach
from tests.support.texts import OWN_THINGS, play, village


@pytest.mark.parametrize("polish", [0, 1])
@pytest.mark.parametrize("unit", ["word", "char"])
def test_a_speaker_talks_of_their_own_things(store, polish, unit):
    teach(store, play(900), unit=unit)
    for who, things in OWN_THINGS.items():
        texts = ask(store, count=60, voice=who, polish=polish)
        assert sum(any(thing in text for thing in things) for text in texts) >= 40  # chance is 30


def test_a_speaker_s_tables_are_plain_hashes(store):
    version = teach(
        store, [("Ada L", "a b c")] * 9 + [("Ada L", "a b d"), ("bo", "a b e")]
    ).markov.version
    assert store.get(version.key("speaker:ada-l:order:2"), "a b") == b"9 c 1 d"
    assert store.read(version.order_key(1, "ada-l"))["~start"] == b"10 a"
    assert store.keys(version.key("speaker:bo")) == []


def test_a_speaker_goes_on_from_words_that_only_others_used(embedded):
    teach(embedded, play())
    assert set(ask(embedded, "Anon,", 5, voice="romeo", allow_copies=True)) == {"Anon, anon."}


def test_weights_and_not_sizes_decide_a_mix(embedded):
    teach(embedded, ["x a"], "small")
    teach(embedded, ["x b"] * 500, "big")
    drawn = Counter(ask(embedded, "x", 1000, voice="small:3+big:1", allow_copies=True, polish=0))
    assert drawn["x a"] / 1000 == pytest.approx(0.75, abs=0.04)
    assert set(ask(embedded, "x", 9, voice="small:3+big", allow_copies=True, temperature=0)) == {
        "x a"
    }


def test_a_step_that_is_forced_in_one_chain_is_not_forced_in_a_mix(embedded):
    teach(embedded, ["a x y b"], "one")
    teach(embedded, ["c x y d"], "two")
    assert set(ask(embedded, count=30, voice="one+two", polish=0)) == {"a x y d", "c x y b"}


def test_a_mix_copies_from_neither_model_and_takes_a_topic_from_either(embedded):
    other = [text.replace("the", "thy").replace("violin", "lute") for text in village(30, 1)]
    teach(embedded, village(), "one")
    teach(embedded, other, "two")
    assert not set(ask(embedded, count=40, voice="one+two")) & {*village(), *other}
    for word in ("lute", "violin"):
        assert all(
            f" {word} " in text for text in ask(embedded, count=4, voice="one+two", about=word)
        )


def test_votes_on_a_model_sway_its_speakers(embedded):
    teach(embedded, [("ada", f"x {Random(n).choice('ab')}") for n in range(100)])
    Tallies(embedded, 1, "m").add(["x a"], 0, 0, 1)
    options = {"voice": "ada", "allow_copies": True, "polish": 0}
    plain, swayed = (ask(embedded, "x", 300, server=n, **options).count("x a") for n in (2, 1))
    assert swayed > 1.3 * plain


def test_steering_lets_each_voice_of_a_mix_be_heard(embedded):
    teach(embedded, village(), "plain")
    teach(
        embedded,
        [text.replace("the", "yon").replace(" a ", " ane ") for text in village(20)],
        "odd",
    )
    texts = ask(embedded, count=30, voice="plain+odd")
    assert sum(bool({"yon", "ane"} & set(text.split())) for text in texts) >= 21
