"""The replies that the judging loop lets through."""

import pytest

from engine.models.records import Layout
from engine.requests import Request
from engine.service import Engine
from engine.text.endings import unpaired
from tests.conftest import ask, teach
from tests.support.texts import THINGS, VOCABULARY, village


def test_replies_are_new_whole_sentences(embedded):
    teach(embedded, village())
    texts = ask(embedded, count=200)
    assert not set(texts) & set(village())
    assert all(text.endswith(".") for text in texts)


@pytest.mark.parametrize("unit", ["word", "char"])
@pytest.mark.parametrize("length", [1, 7, 40, 300])
@pytest.mark.parametrize(
    "messages", [["hello there :)"], ["ha " * 999 + "ha"], ["tick tock " * 99 + "tick"]]
)
def test_tiny_and_cyclic_corpora_end_within_the_length(embedded, messages, length, unit):
    teach(embedded, messages, unit=unit)
    for options in ({}, {"temperature": 0}, {"fill": True}):
        assert all(
            0 < len(text) <= length for text in ask(embedded, count=3, length=length, **options)
        )


@pytest.mark.parametrize("unit", ["word", "char"])
def test_a_short_length_cuts_between_words(embedded, unit):
    teach(embedded, village(), unit=unit)
    assert all(
        set(text.lower().rstrip(".").split()) <= VOCABULARY
        for text in ask(embedded, count=30, length=25)
    )


def test_fill_and_raw_run_to_the_length(embedded):
    teach(embedded, village(), layout=Layout.SENTENCES)
    teach(embedded, ["\n".join(village())], "raw", Layout.RAW)
    texts = ask(embedded, count=5, fill=True, length=500) + ask(
        embedded, count=5, model="raw", length=500
    )
    assert all(485 < len(text) <= 500 for text in texts)


def test_quotes_and_brackets_are_kept_and_closed(embedded):
    teach(
        embedded,
        [
            'he said "go to the door" twice',
            "we ran to the door today",
            "they (went to the door) too",
        ],
    )
    assert any(map(unpaired, ask(embedded, count=40, fill=True, length=30, allow_copies=True)))
    texts = ask(embedded, count=40, allow_copies=True)
    assert not any(map(unpaired, texts))
    assert any('"' in text for text in texts)


def test_a_blocked_candidate_is_drawn_again(embedded):
    teach(embedded, village())
    assert not any("kettle" in text for text in ask(embedded, count=60, blocked=("Kettle",)))
    (long,) = ask(embedded, fill=True, length=20_000, blocked=("kettle",))
    assert (len(long) > 15_000, "kettle" in long) == (True, False)
    hopeless = Request(generator="markov", blocked=tuple(THINGS), length=200)
    seeded = Request(generator="markov", seed="k e t t l e", blocked=("kettle",))
    assert all("blocked" in reply.error for reply in Engine(embedded).answer([hopeless, seeded]))
