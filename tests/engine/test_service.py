"""The engine over a store that changes, its cache, and its failures."""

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
    get = store.get

    def switch_midway(key, field):
        if field == "a b":
            monkeypatch.undo()
            teach(store, ["x y z"])
        return get(key, field)

    monkeypatch.setattr(store, "get", switch_midway)
    assert ask(store) == ["x y z"]
