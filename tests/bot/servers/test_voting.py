"""What votes do to a chain."""

import json
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import pytest

from engine.markov import votes
from engine.models import keys
from harness.electorate import Electorate
from tests.conftest import ask, teach
from tests.support.texts import village


def test_twenty_voters_move_a_topic_and_no_other_server(store):
    teach(store, village())
    bystander, voters = Electorate(store, "m", 1, 1, ""), Electorate(store, "m", 2, 20, "basket")
    texts, (before, _) = bystander.replies(range(50)), voters.poll(300)
    voters.vote(150)
    after, distinct = voters.poll(300)
    assert after > 2 * before
    assert distinct > 0.5
    assert not set(voters.replies(range(200))) & set(village())
    assert bystander.replies(range(50)) == texts


def test_one_voter_hits_a_cap(embedded):
    teach(embedded, village())
    Electorate(embedded, "m", 1, 1, "Marta").vote(100)
    assert max(votes.Tallies(embedded, 1, "m").factors().values()) == votes.STEP


def test_one_voter_cannot_crowd_others_out(embedded, monkeypatch):
    monkeypatch.setattr(votes, "PANEL_QUOTA", 5)
    tallies = votes.Tallies(embedded, 1, "m")
    tallies.add([f"x {n}" for n in range(20)], 0, 0, 1)
    tallies.add(["y z"], 1, 0, 1)
    assert len(tallies.factors()) == 6


def test_factors_are_bounded_exact_and_outlive_a_retraining(embedded):
    teach(embedded, ["x a", "x b"])
    tallies = votes.Tallies(embedded, 1, "m")
    tallies.add(["x a", "x gone"], 0, 0, 1)
    teach(embedded, ["x a", "x b", "x b", "x b"])
    drawn = Counter(ask(embedded, "x", 2000, server=1, allow_copies=True, polish=0))
    assert drawn["x a"] / 2000 == pytest.approx(votes.STEP / (votes.STEP + 3), abs=0.03)
    for panel in range(votes.PANELS):
        tallies.add(["x a"], panel, 0, 1)
    assert tallies.factors()["x", "a"] == votes.MAX_FACTOR


def test_votes_cast_at_once_all_count(store):
    with ThreadPoolExecutor(8) as bots:
        for panel in range(8):
            bots.submit(votes.Tallies(store, 1, "m").add, ["x a"], panel, 0, 1)
    assert json.loads(store.get(keys.votes(1, "m"), "x a")) == [3] * 8 + [0] * 8
