"""Things going wrong, with real processes and a real Redis. Each request gets one reply."""

import asyncio
import json
import resource
import signal
import subprocess
import time
from contextlib import AsyncExitStack, closing
from pathlib import Path

import pytest

from engine.models import keys, publishing
from engine.models.catalog import Catalog
from engine.requests import Request
from engine.serving import protocol
from engine.serving.client import BUSY
from engine.serving.lines import MAX_WAITING
from engine.serving.queue import QueueClient
from engine.stores.redis import RedisStore
from harness import compose
from harness.processes import PRATTLE, RedisServer, environment, running, wait_for, worker
from tests.conftest import ask, teach
from tests.support.nat import Nat
from tests.support.texts import village

MARKOV = Request(generator="markov", model="m")
SLOW = Request(generator="lstm", model="village", length=8000, fill=True, allow_copies=True)
STREAM = keys.stream("markov")


@pytest.fixture(scope="module")
def system(tmp_path_factory):
    """A Redis with compose's settings and a worker, which must outlive every test here."""
    folder = tmp_path_factory.mktemp("system")
    with (
        RedisServer(folder, *compose.command("store")[1:], "--rdbcompression", "no") as server,
        worker(server, folder / "log") as process,
    ):
        yield server
        assert process.poll() is None
        assert "Traceback" not in (folder / "log").read_text()


@pytest.fixture
def store(system):
    with closing(RedisStore(system.url)) as store:
        teach(store, ["a b"])
        yield store


@pytest.fixture
async def connect():
    async with AsyncExitStack() as stack:

        def new(server, store=None):
            client = QueueClient(server.url, RedisStore((store or server).url))
            stack.push_async_callback(client.close)
            return client

        yield new


async def until(condition):
    return await asyncio.to_thread(wait_for, condition)


async def recovers(client, text):
    async with asyncio.timeout(60):
        while (await client.ask(MARKOV)).text != text:
            await asyncio.sleep(0.1)
    return True


def holders(server):
    return server.client.xpending(keys.stream("lstm-long"), protocol.GROUP)["consumers"]


async def test_worker_lifecycles(redis_server, add_village, connect):
    """No worker; then two, of which one is killed holding requests and one is asked to stop."""
    client = connect(redis_server)
    with closing(RedisStore(redis_server.url)) as store:
        add_village(store)
    assert "No worker" in (await client.ask(MARKOV)).error
    redis_server.client.xadd(STREAM, {"from": "old", "id": 1}, id="1-1")

    with worker(redis_server, "1.log") as second:
        await until(lambda: redis_server.client.xlen(STREAM) == 0)
        second.send_signal(signal.SIGSTOP)
        with worker(redis_server, "2.log") as first:
            asked = asyncio.gather(*(client.ask(SLOW) for _ in range(3)))
            await until(lambda: holders(redis_server))
            first.kill()
            redis_server.client.set(keys.heartbeat(), 1)  # until the other is awake
            second.send_signal(signal.SIGCONT)
            assert all(len(reply.text) > 7000 for reply in await asked)

        await until(lambda: not holders(redis_server))
        asked = asyncio.ensure_future(client.ask(SLOW))
        await until(lambda: holders(redis_server) or asked.done())
        second.terminate()
        assert len((await asked).text) > 7000
        assert second.wait(60) == 0

    assert "No worker" in (await client.ask(MARKOV)).error


async def test_no_text_reaches_a_disk(system, store, connect):
    client, secret = connect(system), "zq-hush-zq"
    assert await recovers(client, "a b")
    asked = [Request(generator="markov", **{field: secret}) for field in ("seed", "in_reply_to")]
    replies = asyncio.gather(*map(client.ask, asked * 20))
    await until(lambda: system.client.xinfo_stream(STREAM)["length"] or replies.done())
    system.client.save()
    assert secret in (await replies)[0].text
    folder = Path(system.client.config_get("dir")["dir"])
    saved = b"".join(file.read_bytes() for file in folder.rglob("*") if file.is_file())
    assert (b"XADD" in saved, secret.encode() in saved) == (True, False)


async def test_two_stores_on_one_queue_are_kept_apart(system, store, connect, redis_server):
    with closing(RedisStore(redis_server.url)) as other:
        teach(other, ["x y"])
    ours, theirs = connect(system), connect(system, redis_server)
    assert await recovers(ours, "a b")
    assert "No worker" in (await theirs.ask(MARKOV)).error
    with worker(redis_server, "other.log", PRATTLE_QUEUE_URL=system.url):
        replies = await asyncio.gather(*(client.ask(MARKOV) for client in [ours, theirs] * 30))
    assert [reply.text for reply in replies] == ["a b", "x y"] * 30


def test_a_worker_that_cannot_serve_does_not_look_healthy(system):
    def beating():
        return system.client.exists(keys.heartbeat())

    wait_for(beating)
    system.client.set(STREAM, "not a stream")
    wait_for(lambda: not beating())
    system.client.delete(STREAM)
    assert wait_for(beating)


async def test_deleted_pending_entries_do_not_block_failover(system, store, connect):
    client = connect(system)
    assert await recovers(client, "a b")
    pipe = system.client.pipeline()
    for n in range(40):
        pipe.xadd(STREAM, {"from": "gone", "id": n})
    pipe.xreadgroup(protocol.GROUP, "dead", {STREAM: ">"}).xtrim(STREAM, 0, approximate=False)
    assert len(pipe.execute()[-2][0][1]) == 40
    assert await until(lambda: system.client.xpending(STREAM, protocol.GROUP)["pending"] == 0)


async def test_redis_is_killed_and_comes_back_with_its_data(system, store, connect):
    teach(store, ["just stored"])
    system.kill()
    client = connect(system)
    assert "not answering" in (await client.ask(MARKOV)).error
    system.start()
    assert await recovers(client, "just stored")


async def test_redis_comes_back_empty(system, store, connect):
    client = connect(system)
    assert await recovers(client, "a b")
    system.client.flushall()
    system.kill()
    system.start()
    with closing(RedisStore(system.url)) as again:
        teach(again, ["c d"])
    assert await recovers(client, "c d")


async def test_redis_stalls_for_ten_seconds(system, store, connect):
    client = connect(system)
    assert await recovers(client, "a b")
    system.process.send_signal(signal.SIGSTOP)
    try:
        reply, _ = await asyncio.gather(client.ask(MARKOV), asyncio.sleep(10))
    finally:
        system.process.send_signal(signal.SIGCONT)
    assert "not answering" in reply.error
    assert await recovers(client, "a b")


async def test_connections_that_die_silently_are_replaced(system, store, connect):
    async with Nat(system.port) as nat:
        client = connect(nat)
        assert await recovers(client, "a b")
        nat.forget()
        await until(lambda: not client._connecting)
        assert (await client.ask(MARKOV)).text == "a b"


async def test_replacing_and_removing_under_load(system, store, connect):
    client, replies = connect(system), []

    def replace_often():
        for n in range(8):
            wait_for(lambda n=n: len(replies) > 8 * n)
            teach(store, village(seed=n))

    async def keep_asking(job):
        while not job.done():
            replies.extend(await asyncio.gather(*(client.ask(MARKOV) for _ in range(8))))

    await keep_asking(asyncio.create_task(asyncio.to_thread(replace_often)))
    assert len(replies) > 50
    assert not any(reply.error for reply in replies)
    await keep_asking(
        asyncio.create_task(asyncio.to_thread(publishing.remove, Catalog(store), "m"))
    )
    replies.append(await client.ask(MARKOV))
    assert {reply.error.partition(".")[0] for reply in replies} == {
        "",
        "There is no model of that name",
    }


async def test_bad_entries_and_bad_models_fail_alone(system, store, connect):
    client = connect(system)
    system.client.xadd(STREAM, {"junk": "x"})
    malformed = Request.model_construct(generator=MARKOV.generator, length=-1)
    assert "malformed. length" in (await client.ask(malformed)).error

    store.put(teach(store, ["a b"], "broken").markov.version.order_key(1), [b"a", b"\xff"])
    later = json.dumps({"format": 99}).encode()
    Catalog(store).change(lambda fields: fields.update({"model:later": later, "model:torn": b"{"}))
    for name, cause in (("broken", "damaged"), ("torn", "damaged"), ("later", "later Prattle")):
        assert cause in (await client.ask(Request(generator="markov", model=name, order=1))).error
        publishing.remove(Catalog(store), name)
    assert (await client.ask(MARKOV)).text == "a b"


async def test_a_stream_is_bounded(connect, redis_server):
    redis_server.client.set(keys.heartbeat(), 1)  # a worker that takes nothing
    client = connect(redis_server)
    asked = [asyncio.create_task(client.ask(MARKOV)) for _ in range(MAX_WAITING + 9)]
    await until(lambda: sum(task.done() for task in asked) == 9)
    redis_server.client.delete(keys.heartbeat())
    assert [reply.error for reply in await asyncio.gather(*asked)].count(BUSY) == 9


@pytest.fixture
def train_big():
    """The command that trains `m` on enough different words to take a moment."""
    Path("big.txt").write_text(
        "\n".join(" ".join(f"w{n * k % 50_021}" for k in range(1, 9)) for n in range(30_000))
    )
    return [*PRATTLE, "train", "big.txt", "--name", "m", "--only", "markov", "--replace"]


@pytest.mark.parametrize("room", [1, 12])
def test_redis_fills_during_training(system, store, train_big, room):
    before = store.keys("prattle:model:")
    system.client.config_set("maxmemory", system.client.info()["used_memory"] + (room << 20))
    try:
        ran = subprocess.run(
            train_big, env=environment(REDIS_URL=system.url), capture_output=True, text=True
        )
        assert (ran.returncode, "full" in ran.stderr.splitlines()[-1]) == (1, True)
        assert ask(store, model="m") == ["a b"]
        assert store.keys("prattle:model:") == before
        system.client.config_set("maxmemory", 1)
        assert publishing.remove(Catalog(store), "m") == "m"
    finally:
        system.client.config_set("maxmemory", 0)


def test_the_disk_fills_during_training(embedded, train_big, tmp_path):
    teach(embedded, ["a b"])
    before = embedded.keys("")
    ran = subprocess.run(
        train_big,
        env=environment(PRATTLE_HOME=tmp_path / "home"),
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (5 << 20, 5 << 20)),
        capture_output=True,
        text=True,
    )
    assert (ran.returncode, "disk" in ran.stderr.splitlines()[-1]) == (1, True)
    publishing.reclaim(Catalog(embedded))
    assert (ask(embedded), embedded.keys("")) == (["a b"], before)


@pytest.mark.parametrize("table", ["copies", "order:2"])
def test_a_killed_trainer_leaves_the_old_model_and_is_cleaned_up(
    system, store, train_big, table, monkeypatch
):
    before = store.keys("prattle:model:")
    with running(train_big, environment(REDIS_URL=system.url), "train.log"):
        wait_for(
            lambda: any(key.endswith(table) for key in {*store.keys("prattle:model:")} - {*before})
        )
    assert ask(store, model="m") == ["a b"]
    later = time.time() + publishing.LEASE_SECONDS + 1
    monkeypatch.setattr(time, "time", lambda: later)
    publishing.reclaim(Catalog(store))
    assert store.keys("prattle:model:") == before
    assert not any(field.startswith(publishing.UNUSED) for field in store.read(keys.CATALOG))


def test_two_trainers_of_one_name_leave_one_whole_model(system, store, train_big):
    env = environment(REDIS_URL=system.url)
    with (
        running(train_big, env, "1.log") as one,
        running([*train_big, "--order", "2"], env, "2.log") as two,
    ):
        assert (one.wait(), two.wait()) == (0, 0)
    part = Catalog(store).refresh().get("m").markov
    assert store.keys("prattle:model:m:") == store.keys(part.version.prefix)
    assert (
        tuple(store.size(part.version.order_key(k + 1)) for k in range(part.order)) == part.contexts
    )
