"""A short request is answered in the middle of long ones, wherever the engine runs."""

import asyncio
import threading
from contextlib import asynccontextmanager

import pytest

from engine.models import keys, publishing
from engine.models.catalog import Catalog
from engine.requests import Request, Tables
from engine.service import Engine
from engine.serving.consumer import Consumer
from engine.serving.lines import line_for
from engine.serving.local import LocalClient
from engine.serving.queue import QueueClient
from engine.writing import pace
from engine.writing.composing import Composition
from tests.conftest import teach
from tests.support.texts import village

SHORT = Request(generator="markov", model="m")
LONG = SHORT.but(length=1800, min_length=1500)


@pytest.fixture(autouse=True)
def no_turn_is_too_short(monkeypatch):
    monkeypatch.setattr(pace, "_TURN_SECONDS", 0)


@asynccontextmanager
async def in_this_process(store, _server):
    yield (client := LocalClient(store, 64))
    await client.close()


@asynccontextmanager
async def through_redis(store, server):
    client, stop = QueueClient(server.url, store), threading.Event()
    tag = await client._read_tag()
    server.client.set(keys.heartbeat(tag), 1)
    consumer = Consumer(server.client, Engine(store), "markov", lambda: tag)
    serving = asyncio.create_task(asyncio.to_thread(consumer.serve, stop))
    try:
        yield client
    finally:
        stop.set()
        await serving
        await client.close()


@pytest.mark.parametrize("serve", [in_this_process, through_redis])
@pytest.mark.parametrize("temperature", [0, 1])
async def test_a_short_request_passes_long_ones_that_have_begun(
    embedded, redis_server, monkeypatch, serve, temperature
):
    """No long one can finish until the short one has been answered."""
    teach(embedded, village())
    begun, answered, advance = threading.Event(), threading.Event(), Composition.advance

    def held_back(self, job, best):
        if job.request.min_length and not answered.is_set():
            begun.set()
        else:
            advance(self, job, best)

    monkeypatch.setattr(Composition, "advance", held_back)
    async with serve(embedded, redis_server) as client:
        long = asyncio.gather(*(client.ask(LONG.but(temperature=temperature)) for _ in range(3)))
        try:
            await asyncio.to_thread(begun.wait, 60)
            assert (await asyncio.wait_for(client.ask(SHORT), 30)).text
        finally:
            answered.set()
        assert all(reply.text for reply in await long)


def test_a_model_that_is_removed_while_others_have_their_turn_is_not_used(embedded):
    teach(embedded, village())
    engine, turns = Engine(embedded), []

    def make_way():
        if not turns:
            publishing.remove(Catalog(embedded), "m")
        turns.append(engine.answer([SHORT]))

    assert "no model" in engine.answer([LONG], make_way=make_way)[0].error


def test_requests_queue_by_what_they_may_cost():
    asked = [
        SHORT,
        SHORT.but(min_length=50, length=350),
        Tables(top=5),
        SHORT.but(length=900),
        LONG,
    ]
    assert [line_for(query).is_long for query in asked] == [False] * 3 + [True] * 2
