"""Moving models in files."""

import sqlite3
from contextlib import closing
from pathlib import Path

from engine.models.catalog import Catalog
from engine.models.keys import ARCHIVE
from engine.stores.sqlite import SqliteStore
from tests.conftest import ask, teach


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


def test_import_takes_no_code(cli, embedded, village_file):
    (file := Path("gift")).write_bytes(village_file.read_bytes())
    with closing(SqliteStore(file)) as gift:
        gift.put(
            Catalog(gift).refresh().get("village").lstm.version.key(ARCHIVE), [b"0", b"planted"]
        )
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
