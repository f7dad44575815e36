"""Adding and removing parts."""

import time

import pytest

from engine.errors import PrattleError
from engine.markov.votes import Tallies
from engine.models import keys, publishing
from engine.models.catalog import Catalog
from engine.stores.redis import RedisStore
from harness.processes import RedisServer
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

    monkeypatch.setattr("training.target.publish", publish_then_stop)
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


def test_a_lost_catalog_leaves_nothing_to_inherit(store):
    teach(store, ["secret words here"])
    teach(store, ["other words"], "other")
    store.delete([keys.CATALOG])
    version = teach(store, ["a b"]).markov.version
    assert store.keys(keys.ALL_MODELS) == store.keys(version.prefix)
    assert "secret" not in repr([store.read(key) for key in store.keys("")])


def test_reclaiming_spares_open_drafts_and_models_that_cannot_be_read(store):
    later, catalog = teach(store, ["a b"], "later").markov.version, Catalog(store)
    catalog.change(lambda fields: fields.update({"model:later": b'{"format": 99}'}))
    with publishing.draft(catalog, "m") as version:
        store.put(version.key("half"), [b"x", b"y"])
        assert publishing.reclaim(catalog) == []
    assert store.keys(keys.ALL_MODELS) == store.keys(later.prefix) != []


def test_votes_go_with_their_model(store):
    for name in ("m", "mm"):
        teach(store, ["a b"], name)
        Tallies(store, 1, name).add(["a b"], 0, 0, 1)
    publishing.remove(Catalog(store), "m")
    assert store.keys(keys.ALL_SERVERS) == [keys.votes(1, "mm")]


def test_training_refuses_a_redis_that_evicts(tmp_path):
    with RedisServer(
        tmp_path, "--maxmemory", "50mb", "--maxmemory-policy", "allkeys-lru"
    ) as server:
        with pytest.raises(PrattleError, match="noeviction"):
            teach(RedisStore(server.url), ["a b"])
        server.client.config_set("maxmemory-policy", "volatile-lru")
        server.client.execute_command("ACL SETUSER default -info")
        assert teach(RedisStore(server.url), ["a b"]).markov
