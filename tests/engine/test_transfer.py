"""Moving models in files."""

import signal
import sqlite3
import time
from contextlib import closing
from pathlib import Path
from random import Random

import pytest

from bot.servers.settings import Servers, ServerSettings
from bot.servers.voting import BallotBox, Posted
from engine import transfer
from engine.markov.votes import Tallies
from engine.models import keys
from engine.models.catalog import Catalog
from engine.models.keys import ARCHIVE
from engine.stores.paged import PagedStore
from engine.stores.redis import RedisStore
from engine.stores.sqlite import SqliteStore
from tests.conftest import ask, teach
from tests.support.texts import village


def test_export_and_import_keep_the_samples(cli, store, add_village):
    add_village(store)
    assert cli("export", "village", "v.prattle").code == 0
    assert cli("export", "village", "v.prattle").refused("exists")
    assert cli("import", "v.prattle").refused("already")
    assert cli("import", "v.prattle", "--name", "copy").code == 0
    for generator in ("markov", "blend"):
        assert ask(store, "", 5, generator, model="copy") == ask(
            store, "", 5, generator, model="village"
        )


def unseal(file):
    """As format 1 wrote it, with no checksum."""
    with closing(sqlite3.connect(file)) as db:
        db.executescript("PRAGMA application_id = 0; PRAGMA user_version = 0")


def test_import_takes_no_code(cli, embedded, village_file):
    (file := Path("gift")).write_bytes(village_file.read_bytes())
    with closing(SqliteStore(file)) as gift:
        gift.put(
            Catalog(gift).refresh().get("village").lstm.version.key(ARCHIVE), [b"0", b"planted"]
        )
    assert cli("import", file).refused("damaged")
    unseal(file)
    assert cli("import", file).code == 0
    assert b"planted" not in embedded.get_blob(
        Catalog(embedded).refresh().get("village").lstm.version.key(ARCHIVE)
    )
    with closing(sqlite3.connect(file)) as db:
        db.executescript("ALTER TABLE hashes RENAME TO h; CREATE VIEW hashes AS SELECT * FROM h")
    assert cli("import", file, "--replace").refused("not made by prattle export")


def test_a_damaged_export_changes_nothing(cli, embedded, village_file):
    teach(embedded, ["a b"], "village")
    before = embedded.keys("")
    for content in (b"words", village_file.read_bytes()[:-50_000]):
        Path("bad").write_bytes(content)
        assert cli("import", "bad", "--replace").refused("bad")
    assert embedded.keys("") == before


def contents(store, name="m"):
    prefix = Catalog(store).refresh().get(name).markov.version.prefix
    return {key.removeprefix(prefix): store.read(key) for key in store.keys(prefix)}


def test_any_flipped_bit_is_refused(cli, embedded):
    model, random = teach(embedded, village(50)), Random(0)
    cli("export", "m", "good")
    good = Path("good").read_bytes()
    for place in [*range(56, 76), *random.sample(range(len(good)), 40)]:
        bad = bytearray(good)
        bad[place] ^= 1 << random.randrange(8)
        Path("bad").write_bytes(bad)
        assert cli("import", "bad", "--replace").refused("damaged")
    assert Catalog(embedded).refresh().get("m") == model


@pytest.mark.parametrize("table", ["order:0", "order:1", "order:3", "spellings", "lead-ins"])
def test_without_a_checksum_the_tables_must_agree(cli, embedded, table):
    teach(embedded, village(50))
    cli("export", "m", "old")
    unseal("old")
    assert cli("import", "old", "--replace").code == 0
    with closing(SqliteStore(Path("old"))) as old:
        key = Catalog(old).refresh().get("m").markov.version.key(table)
        field, row = next(item for item in old.read(key).items() if b"kettle" in item[1])
        old.put(key, [field.encode(), row.replace(b"kettle", b"kettme")])
    assert cli("import", "old", "--replace").refused("damaged")


@pytest.mark.parametrize(
    ("kind", "table"),
    [("lstm", t) for t in ("weights", "ngrams", "copies")]
    + [("markov", t) for t in ("copies", "order:0", "order:2", "order:3", "spellings", "lead-ins")],
)
def test_export_and_doctor_notice_a_missing_table(cli, embedded, add_village, kind, table):
    embedded.delete([add_village(embedded).parts[kind].version.key(table)])
    assert cli("export", "village", "v").refused("damaged")
    assert not Path("v").exists()
    assert "damaged" in cli("doctor").out


def test_a_missing_table_does_not_lower_the_order(cli, embedded):
    embedded.delete([teach(embedded, village()).markov.version.order_key(2)])
    assert cli("markov").refused("damaged")


@pytest.fixture
def furnished(embedded, add_village):
    add_village(embedded)
    teach(embedded, ["a b"])
    Catalog(embedded).set_default("m")
    Servers(embedded, ServerSettings(prefix="!")).change(7, lambda _: {"model": "m", "prefix": "?"})
    BallotBox(embedded).cast(7, 1, Posted(1, time.time(), "a b"), ["m"], ["a b"], 1)


def test_a_backup_moves_everything_between_stores(
    cli, furnished, embedded, redis_server, monkeypatch
):
    assert cli("backup", "all").code == 0
    assert cli("import", "all").refused("prattle restore")
    monkeypatch.setenv("REDIS_URL", redis_server.url)
    assert cli("restore", "all").code == 0
    assert cli("restore", "all").refused("m, village", "--replace")
    assert cli("restore", "all", "--replace").code == 0
    store = RedisStore(redis_server.url)
    assert [model.name for model in Catalog(store).refresh().models()] == ["m", "village"]
    assert contents(store) == contents(embedded)
    assert ask(store, generator="lstm") == ask(embedded, generator="lstm")
    assert store.keys(keys.ALL_SERVERS) == [keys.settings(7), keys.votes(7, "m")]
    assert all(store.read(key) == embedded.read(key) for key in store.keys(keys.ALL_SERVERS))


def test_rename_takes_votes_and_defaults_along(cli, furnished, embedded):
    before = contents(embedded)
    assert cli("rename", "m", "village").refused("already")
    assert cli("rename", "m", "a:b").refused("Try a-b")
    assert cli("rename", "M", "pets").code == 0
    assert [model.name for model in Catalog(embedded).refresh().models()] == ["pets", "village"]
    assert (contents(embedded, "pets"), embedded.keys(keys.model("m"))) == (before, [])
    assert Servers(embedded, ServerSettings(prefix="!")).get(7) == ServerSettings(
        prefix="?", model="pets"
    )
    assert [list(Tallies(embedded, 7, name).factors()) for name in ("m", "pets")] == [
        [],
        [("a", "b")],
    ]


@pytest.mark.parametrize("stop", [signal.SIGTERM, signal.SIGHUP, signal.SIGINT])
def test_a_stopped_backup_leaves_nothing_behind(cli, embedded, monkeypatch, stop):
    teach(embedded, village())
    (folder := Path("backups")).mkdir()
    monkeypatch.setattr(transfer, "_copy_the_rest", lambda *_, **__: signal.raise_signal(stop))
    assert cli("backup", folder / "all.prattle").code != 0
    assert not any(folder.iterdir())


def test_large_tables_travel_in_pages_and_arrive_whole(cli, embedded, redis_server, monkeypatch):
    """Through Redis too, which shuffles them."""
    random = Random(0)
    teach(embedded, [" ".join(f"w{random.randrange(900)}" for _ in range(9)) for _ in range(900)])
    before = contents(embedded)
    assert cli("export", "m", "first").code == 0
    with closing(SqliteStore(Path("first"))) as file:
        assert file.size(Catalog(file).refresh().get("m").markov.version.order_key(2)) < 10
    with monkeypatch.context() as patched:
        patched.setenv("REDIS_URL", redis_server.url)
        assert cli("import", "first").code == cli("export", "m", "second").code == 0
    unseal("second")  # so that every row is checked
    assert cli("import", "second", "--name", "back").code == 0
    assert contents(embedded, "back") == before


@pytest.mark.parametrize("cell", [b"", b"text", b"\xff", b"a\xffb\xff"])
def test_a_paged_store_gives_back_what_it_was_given(tmp_path, cell):
    wanted = {"plain": cell} | {f"field {n}": cell for n in range(500)}
    cells = [part for field, value in wanted.items() for part in (field.encode(), value)]
    with closing(PagedStore(tmp_path / "file")) as store:
        store.fill("key", [cells[:2], cells[2:]])
        assert (store.read("key"), store.size("key")) == (wanted, 501)
        assert store.get_many("key", ["field 7", "other"]) == [cell, None]
