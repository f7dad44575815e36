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

from bot.calls import Call, Caller
from bot.services import MAX_AT_ONCE, Services
from engine.errors import PrattleError
from engine.models import keys, publishing
from engine.models.catalog import Catalog
from engine.requests import Request
from engine.serving import protocol
from engine.serving.queue import QueueClient
from engine.settings import Settings
from engine.stores.redis import RedisStore
from harness.processes import PRATTLE, RedisServer, environment, running, wait_for, worker
from tests.conftest import ask, teach
from tests.support.compose import service_command
from tests.support.texts import village

MARKOV = Request(generator="markov", model="m")
SLOW = Request(generator="lstm", model="village", length=8000, fill=True, allow_copies=True)
STREAM = protocol.STREAMS["markov"]


@pytest.fixture(scope="module")
def system(tmp_path_factory):
    """A Redis with compose's settings and a worker, which must outlive every test here."""
    folder = tmp_path_factory.mktemp("system")
    with (
        RedisServer(folder, *service_command("store")[1:]) as server,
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

        def new(server):
            stack.push_async_callback((client := QueueClient(server.url)).close)
            return client

        yield new


async def until(condition):
    return await asyncio.to_thread(wait_for, condition)


async def recovers(client, text):
    async with asyncio.timeout(10):
        while (await client.ask(MARKOV)).text != text:
            await asyncio.sleep(0.1)
    return True


def holders(server):
    return server.client.xpending(protocol.STREAMS["lstm"], protocol.GROUP)["consumers"]


async def test_worker_lifecycles(redis_server, add_village, connect):
    """No worker; then two, of which one is killed holding requests and one is asked to stop."""
    client = connect(redis_server)
    with closing(RedisStore(redis_server.url)) as store:
        add_village(store)
    began = time.monotonic()
    assert "No worker" in (await client.ask(MARKOV)).error
    assert time.monotonic() - began < 1
    redis_server.client.xadd(
        STREAM, {"from": "old", "id": 1, "request": protocol.encode(MARKOV)}, id="1-1"
    )

    with worker(redis_server, "1.log") as first, worker(redis_server, "2.log") as second:
        await until(lambda: redis_server.client.xlen(STREAM) == 0)
        assert not redis_server.client.exists(keys.replies("old"))

        second.send_signal(signal.SIGSTOP)
        await asyncio.sleep(0.4)  # its blocking read runs out
        asked = asyncio.gather(*(client.ask(SLOW) for _ in range(3)))
        await until(lambda: holders(redis_server))
        second.send_signal(signal.SIGCONT)
        first.kill()
        assert all(len(reply.text) > 7000 for reply in await asked)

        asked = asyncio.ensure_future(client.ask(SLOW))
        await until(lambda: holders(redis_server))
        second.terminate()
        assert len((await asked).text) > 7000
        assert second.wait(10) == 0

    began = time.monotonic()
    assert "No worker" in (await client.ask(MARKOV)).error
    assert time.monotonic() - began < 1.3
    assert redis_server.client.xlen(STREAM) == 0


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
        reply, _ = await asyncio.gather(asyncio.wait_for(client.ask(MARKOV), 9), asyncio.sleep(10))
    finally:
        system.process.send_signal(signal.SIGCONT)
    assert "not answering" in reply.error
    assert await recovers(client, "a b")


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
    system.client.xadd(
        STREAM, {"from": "me", "id": "7", "request": 'Request {"generator": "oracle"}'}
    )
    assert b"malformed. generator" in system.client.blpop(keys.replies("me"), 5)[1]

    store.put(teach(store, ["a b"], "broken").markov.version.order_key(1), [b"a", b"\xff"])
    later = json.dumps({"format": 99}).encode()
    Catalog(store).change(lambda fields: fields.update({"model:later": later, "model:torn": b"{"}))
    for name, cause in (("broken", "damaged"), ("torn", "damaged"), ("later", "later Prattle")):
        assert cause in (await client.ask(Request(generator="markov", model=name, order=1))).error
        publishing.remove(Catalog(store), name)
    assert (await client.ask(MARKOV)).text == "a b"


async def test_a_flood_is_bounded_and_starves_no_one(system, store, connect, redis_server):
    services = Services(Settings(), store, connect(system))

    def from_server(server):
        return services.ask(Call(Caller(1, 1, server), services.servers.defaults), MARKOV)

    *flood, other = await asyncio.gather(*map(from_server, [1] * 200 + [2]), return_exceptions=True)
    assert [str(error) for error in flood if isinstance(error, PrattleError)] == [protocol.BUSY] * (
        200 - MAX_AT_ONCE
    )
    assert other.text == "a b"

    redis_server.client.set(protocol.HEARTBEAT, 1, px=1500)  # a worker that takes nothing
    client = connect(redis_server)
    replies = await asyncio.gather(*(client.ask(MARKOV) for _ in range(protocol.MAX_WAITING + 9)))
    assert sum(reply.error == protocol.BUSY for reply in replies) == 9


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
        assert (one.wait(30), two.wait(30)) == (0, 0)
    part = Catalog(store).refresh().get("m").markov
    assert store.keys("prattle:model:m:") == store.keys(part.version.prefix)
    assert (
        tuple(store.size(part.version.order_key(k + 1)) for k in range(part.order)) == part.contexts
    )
