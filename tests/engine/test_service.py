"""The engine over a store that changes, its cache, and its failures."""

from random import Random

import pytest

from engine.errors import UNEXPECTED
from engine.lstm.writer import LstmWriter
from engine.markov.walk import Walker
from engine.models import publishing
from engine.models.catalog import Catalog
from engine.requests import Request
from engine.service import Engine
from tests.conftest import ask, teach


def test_an_engine_follows_replacement_and_removal(store):
    engine, request = Engine(store), Request(generator="markov", model="m")
    for text in ("a b", "c d"):
        teach(store, [text])
        assert engine.answer([request])[0].text == text
    publishing.remove(Catalog(store), "m")
    assert "no model" in engine.answer([request])[0].error


def test_a_request_that_meets_a_switch_is_answered_from_the_new_model(store, monkeypatch):
    teach(store, ["a b c"])
    get = store.get_many

    def switch_midway(key, field):
        if field == ["a b"]:
            monkeypatch.undo()
            teach(store, ["x y z"])
        return get(key, field)

    monkeypatch.setattr(store, "get_many", switch_midway)
    assert ask(store) == ["x y z"]


def test_the_cache_evicts_what_was_used_longest_ago(embedded, add_village, monkeypatch):
    engine, loaded, load = Engine(embedded, cache_mb=1), [], LstmWriter.__init__

    def loading(writer, store, model, cache):
        loaded.append(model.name)
        load(writer, store, model, cache)

    monkeypatch.setattr(LstmWriter, "__init__", loading)
    for name in "abc":
        add_village(embedded, name)
    for name in "aabccca":
        engine.ask(Request(generator="lstm", model=name))
    assert loaded == list("abca")


def test_a_chain_s_cache_stays_within_its_budget(embedded):
    random = Random(0)
    teach(embedded, [" ".join(f"w{random.randrange(90)}" for _ in range(20)) for _ in range(2000)])
    engine = Engine(embedded, cache_mb=1)
    for _ in range(20):
        engine.ask(Request(generator="markov", fill=True, allow_copies=True, length=5000))
        assert engine.cache.size <= engine.cache.budget


def test_a_bug_is_logged_and_is_not_called_damage(embedded, monkeypatch, caplog):
    teach(embedded, ["a b"])
    engine = Engine(embedded)
    with monkeypatch.context() as patch:
        patch.setattr(Walker, "walk", lambda *_: {}["hush"])
        (reply,) = engine.answer([Request(generator="markov")])
    assert reply.error == UNEXPECTED
    assert "KeyError" in caplog.text
    assert "in draw" in caplog.text
    assert "'hush'" not in caplog.text
    assert engine.ask(Request(generator="markov")).text == "a b"


@pytest.mark.parametrize("row", [b"\xff", b"1", b"x b", b"0 b", b"1 gone"])
def test_a_decoder_that_finds_damage_says_so(embedded, row):
    embedded.put(teach(embedded, ["a b"]).markov.version.order_key(1), [b"a", row])
    assert (
        "m is damaged" in Engine(embedded).answer([Request(generator="markov", order=1)])[0].error
    )
