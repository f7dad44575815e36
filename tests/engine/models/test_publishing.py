"""Adding and removing parts."""

import time

import pytest

from engine.errors import PrattleError
from engine.models import publishing
from engine.models.catalog import Catalog
from tests.conftest import ask, teach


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


@pytest.mark.parametrize("name", ["a:b", "a*", "../x", "x" * 41, "a b"])
def test_names_cannot_reach_into_other_keys(embedded, name):
    with pytest.raises(PrattleError, match="name"):
        teach(embedded, ["a b"], name)
