"""One suite for both stores, and the catalog on top of them."""

import time

import pytest

from engine import publishing
from engine.catalog import Catalog
from engine.errors import PrattleError
from engine.requests import Request
from engine.service import Engine
from tests.conftest import ask, teach


def test_hashes(store):
    store.put("a:1", [b"x", b"1", "é y".encode(), b"\xff\0"])
    store.put("a:1", [b"x", b"2"])
    assert store.get("a:1", "x") == b"2"
    assert store.get("a:2", "x") is None
    assert store.get_many("a:1", ["é y", "no"]) == [b"\xff\0", None]
    assert store.read("a:1") == {"x": b"2", "é y": b"\xff\0"}
    assert (store.size("a:1"), store.size("a:2")) == (2, 0)


def test_scan_and_blobs(store):
    pairs = [b"%d" % (n // 2) for n in range(10_000)]
    store.put("big", pairs)
    assert {cell for batch in store.scan("big") for cell in batch} == set(pairs)
    store.put_blob("blob", blob := bytes(range(256)) * 9000)
    assert store.get_blob("blob") == blob


def test_a_prefix_is_not_a_pattern(store):
    for key in ("a*:1", "ab:1", "A*:1", "a%:1"):
        store.put(key, [b"x", b"1"])
    store.drop("a*")
    assert store.keys("") == ["A*:1", "a%:1", "ab:1"]


def test_swap_needs_the_revision(store):
    assert store.swap("c", b"", [b"revision", b"1", b"old", b"x"])
    assert not store.swap("c", b"", [b"revision", b"2"])
    assert store.swap("c", b"1", [b"revision", b"3"])
    assert store.read("c") == {"revision": b"3"}


def test_expiry(store):
    for key, after in (("gone", -1), ("kept", 60)):
        store.put(key, [b"x", b"1"])
        store.expire(key, time.time() + after)
    store.tidy()
    assert store.keys("") == ["kept"]


def test_the_line_of_defaults(store):
    for name in ("zeta", "alpha", "mid"):
        teach(store, ["a b"], name)
    catalog = Catalog(store).refresh()
    assert catalog.choose("markov", None).name == "zeta"
    catalog.set_default("MID")
    assert catalog.choose("markov", None).name == "mid"
    assert catalog.choose("markov", None, preferred="alpha").name == "alpha"
    assert catalog.choose("markov", None, preferred="gone").name == "mid"
    publishing.remove(catalog, "mid")
    assert catalog.choose("markov", None).name == "zeta"
    with pytest.raises(PrattleError, match="--only lstm"):
        catalog.choose("lstm", None)


def test_a_default_that_lacks_the_part_is_passed_over(embedded, add_village):
    teach(embedded, ["a b"], "first")
    add_village(embedded)
    assert Catalog(embedded).refresh().choose("lstm", None).name == "village"


def test_replacing_and_removing_leave_no_keys(store):
    teach(store, ["a b"])
    new = teach(store, ["c d"]).markov.version
    assert store.keys("prattle:model:") == store.keys(new.prefix)
    publishing.remove(Catalog(store), "m")
    assert store.keys("prattle:model:") == []


def test_a_failed_draft_is_reclaimed_and_the_old_model_stays(store):
    teach(store, ["a b"])

    def fail():
        with publishing.draft(Catalog(store), "m") as version:
            store.put(version.key("half"), [b"x", b"y"])
            raise ZeroDivisionError

    with pytest.raises(ZeroDivisionError):
        fail()
    assert not [key for key in store.keys("") if key.endswith("half")]
    assert ask(store) == ["a b"]


def test_an_interruption_just_after_publishing_loses_nothing(store, monkeypatch):
    def publish_then_stop(*arguments):
        publishing.publish(*arguments)
        raise KeyboardInterrupt

    monkeypatch.setattr("training.pipeline.publish", publish_then_stop)
    with pytest.raises(KeyboardInterrupt):
        teach(store, ["a b"])
    assert ask(store) == ["a b"]


def test_a_writer_that_slept_through_its_lease_cannot_publish(store, monkeypatch):
    old, catalog = teach(store, ["a b"]), Catalog(store)
    with publishing.draft(catalog, "m") as version:
        monkeypatch.setattr(time, "time", lambda: 1e11)
        publishing.reclaim(Catalog(store))
        with pytest.raises(PrattleError, match="lost"):
            publishing.publish(
                catalog, "m", {"markov": old.markov.model_copy(update={"version": version})}
            )
    assert catalog.refresh().get("m") == old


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


@pytest.mark.parametrize("name", ["a:b", "a*", "../x", "x" * 41, "a b"])
def test_names_cannot_reach_into_other_keys(embedded, name):
    with pytest.raises(PrattleError, match="name"):
        teach(embedded, ["a b"], name)
