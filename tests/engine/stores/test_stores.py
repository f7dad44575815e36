"""One suite for both stores."""

import time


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
