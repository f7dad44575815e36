"""The replies that the judging loop lets through."""

import itertools
import re
import time

import pytest

from engine.markov.passages import Passage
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


SECRETS = [
    "Zebulon Quux owes me nine hundred pounds today.",
    "Please tell nobody that Zebulon Quux hid every coin beneath his aunt's piano stool for years.",
]


def runs(text, size):
    words = re.findall(r"\w+", text.lower().replace("'", ""))
    return {tuple(words[at : at + size]) for at in range(len(words) - size + 1)}


@pytest.mark.parametrize("secret", SECRETS)
@pytest.mark.parametrize("unit", ["word", "char"])
def test_no_way_of_asking_gives_a_private_message_back(embedded, secret, unit):
    teach(embedded, [*village(), secret], unit=unit, order=8)
    opening = " ".join(secret.split()[:2])
    for options in (
        {"about": "Zebulon"},
        {"about": "zebulon quux"},
        {"about": secret.split()[-1]},
        {"in_reply_to": "who is zebulon?"},
        {"seed": opening},
        {"seed": opening.lower()},
        {"seed": f"Well, {opening}"},
        {"seed": secret.rpartition(" ")[0] if secret == SECRETS[0] else opening},
        {"seed": opening, "fill": True, "length": 900},
        {"seed": opening, "temperature": 0},
    ):
        for text in ask(embedded, count=3, **options):
            size = min(12, len(secret.split()))
            assert not runs(text, size) & runs(secret, size), options
    assert ask(embedded, opening, allow_copies=True, temperature=0) == [secret]


@pytest.mark.parametrize("layout", [Layout.LINES, Layout.RAW])
def test_a_long_fill_holds_no_copy(embedded, layout):
    teach(embedded, village() if layout is Layout.LINES else [" ".join(village())], layout=layout)
    (text,) = ask(embedded, fill=True, length=6000, order=3)
    assert 5950 < len(text) <= 6000
    corpus = village() if layout is Layout.LINES else [" ".join(village())]
    assert not runs(text, 12) & set().union(*(runs(message, 12) for message in corpus))
    assert set(text.lower().replace(".", "").split()) <= VOCABULARY


def test_the_loop_stops_trying_when_its_time_is_up(embedded, monkeypatch):
    teach(embedded, village())
    draws, draw = [], Passage.draw
    monkeypatch.setattr(Passage, "draw", lambda passage: draws.append(1) or draw(passage))
    monkeypatch.setattr(time, "monotonic", itertools.count().__next__)  # a second a draw
    Engine(embedded).answer([Request(generator="markov", blocked=tuple(THINGS))])
    assert len(draws) == 3
