"""Giving a model another name."""

import pytest

from engine.errors import PrattleError, StoreError
from engine.markov.votes import Tallies
from engine.models import keys, publishing, renaming
from engine.models.catalog import Catalog
from engine.requests import Request
from engine.service import Engine
from engine.stores.redis import RedisStore
from harness.processes import RedisServer
from tests.conftest import ask, teach
from tests.support.texts import village


def test_both_parts_and_the_votes_speak_on_under_the_new_name(store, add_village):
    add_village(store)
    Tallies(store, 7, "village").add(["a b"], 0, 0, 1)
    before = [ask(store, "", 3, generator) for generator in ("markov", "blend")]
    engine = Engine(store)
    assert engine.ask(Request(generator="markov")).model == "village"
    assert renaming.rename(Catalog(store), "Village", "town") == "village"
    assert [ask(store, "", 3, generator) for generator in ("markov", "blend")] == before
    assert engine.ask(Request(generator="markov")).model == "town"
    assert store.keys(keys.ALL_MODELS) == store.keys(keys.model("town"))
    assert store.keys(keys.ALL_SERVERS) == [keys.votes(7, "town")]


@pytest.mark.parametrize(
    ("meanwhile", "cause", "left"),
    [
        (lambda store: teach(store, ["c d"]), "changed", {"m": "c d"}),
        (lambda store: publishing.remove(Catalog(store), "m"), "changed", {}),
        (lambda store: teach(store, ["c d"], "n"), "already", {"m": "a b", "n": "c d"}),
    ],
    ids=["retrained", "removed", "taken"],
)
def test_a_rename_that_loses_a_race_changes_nothing(store, monkeypatch, meanwhile, cause, left):
    teach(store, ["a b"])
    monkeypatch.setattr(renaming, "vote_keys", lambda *_: meanwhile(store) and [])
    with pytest.raises(PrattleError, match=cause):
        renaming.rename(Catalog(store), "m", "n")
    assert {name: ask(store, model=name)[0] for name in Catalog(store).refresh().names()} == left


def test_a_full_redis_can_rename_and_one_that_refuses_loses_nothing(tmp_path):
    with RedisServer(tmp_path) as server:
        teach(store := RedisStore(server.url), village())
        before = ask(store, count=3)
        server.client.config_set("maxmemory", 1)
        renaming.rename(Catalog(store), "m", "n")
        server.client.execute_command("ACL SETUSER default -rename")
        with pytest.raises(StoreError, match="refused"):
            renaming.rename(Catalog(store), "n", "o")
        assert ask(store, count=3, model="n") == before
