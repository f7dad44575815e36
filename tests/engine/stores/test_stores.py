"""One suite for both stores."""

import os
import sqlite3
import threading
import time
from contextlib import closing
from pathlib import PureWindowsPath

import pytest

from engine.errors import DamageError, StoreError
from engine.stores import redis
from engine.stores.sqlite import SqliteStore, file_uri
from harness.processes import wait_for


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


def test_hashes_move_with_a_swap_or_not_at_all(store):
    store.put("a", [b"x", b"1"])
    store.put("b", [b"y", b"2"])
    store.put("kept", [b"z", b"3"])
    moves = [("a", "b"), ("gone", "kept")]
    assert not store.swap("c", b"stale", [b"revision", b"1"], moves=moves)
    assert store.keys("") == ["a", "b", "kept"]
    assert store.swap("c", b"", [b"revision", b"1"], moves=moves)
    assert [store.read(key) for key in ("a", "b", "kept")] == [{}, {"x": b"1"}, {"z": b"3"}]


def test_expiry(store):
    for key, after in (("gone", -1), ("kept", 60)):
        store.put(key, [b"x", b"1"])
        store.expire(key, time.time() + after)
    store.tidy()
    assert store.keys("") == ["kept"]


def test_a_blob_with_a_hole_is_damage(store):
    store.put("blob", [b"0", b"a", b"2", b"c"])
    with pytest.raises(DamageError):
        store.get_blob("blob")


def test_deleted_data_is_in_no_file(embedded, tmp_path):
    for value in (b"turnip", b"turnip and swede"):
        embedded.put("kept", [b"x", b"1"])
        embedded.put("server", [b"blocked", value])
    embedded.drop("server")
    assert not any(b"turnip" in file.read_bytes() for file in (tmp_path / "home").iterdir())


def test_a_read_does_not_wait_for_a_write_that_is_held_up(embedded):
    embedded.put("a", [b"x", b"1"])
    with closing(sqlite3.connect(embedded.location)) as trainer:
        trainer.execute("BEGIN IMMEDIATE")
        (vote := threading.Thread(target=embedded.put, args=["a", [b"x", b"2"]])).start()
        wait_for(embedded._writer.lock.locked)
        assert embedded.get("a", "x") == b"1"
    vote.join()
    assert embedded.get("a", "x") == b"2"


def test_a_read_only_home_can_be_read(tmp_path, monkeypatch):
    with closing(SqliteStore(path := tmp_path / "models.sqlite")) as store:
        store.put("a", [b"x", b"1"])
    monkeypatch.setattr(os, "access", lambda *_: False)  # root may write anywhere
    with closing(SqliteStore(path)) as store:
        assert store.get("a", "x") == b"1"
        assert list(tmp_path.glob("models*")) == [path]
        with pytest.raises(StoreError, match="readonly"):
            store.put("a", [b"x", b"2"])


@pytest.mark.parametrize(("reads", "at_once"), [(0, 4), (20, 1)])
def test_a_bulk_write_makes_way_for_readers(redis_server, monkeypatch, reads, at_once):
    monkeypatch.setattr(redis, "_LOOK_SECONDS", 0)
    store, sent = redis.RedisStore(redis_server.url), []
    pairs = [b"%d" % (n // 2) for n in range(2000)]
    store.put("a", pairs)
    for _ in range(reads):
        redis_server.client.hget("a", "1")
    exchange = store._exchange
    monkeypatch.setattr(store, "_exchange", lambda data, n: sent.append(n) or exchange(data, n))
    store.put("b", pairs)
    assert sent == [at_once] * (4 // at_once)
    assert store.read("b") == store.read("a")


def test_no_write_lands_after_a_bulk_write_has_failed(store):
    def batches():
        yield from (("a", [b"%d" % n, bytes(10_000)]) for n in range(300))
        raise KeyboardInterrupt

    threads = threading.active_count()
    with pytest.raises(KeyboardInterrupt):
        store.put_all(batches())
    assert threading.active_count() <= threads


def test_a_windows_network_path_opens(tmp_path):
    """Its two leading slashes mean nothing here, so the same URI reaches a local file."""
    share = PureWindowsPath(f"/{tmp_path}/a 100% #1?.prattle")
    assert share.drive.startswith("\\\\")
    sqlite3.connect(file_uri(share), uri=True).close()
    assert (tmp_path / share.name).exists()
    assert file_uri(PureWindowsPath(r"C:\My Models\a")) == "file:///C:/My%20Models/a"
