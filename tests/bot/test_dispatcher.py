"""The limits that all work shares."""

import asyncio

import pytest

from bot import limits
from bot.calls import Caller
from bot.dispatcher import Dispatcher
from bot.services import Services
from engine.serving.client import BUSY
from engine.serving.local import LocalClient
from engine.settings import Settings
from tests.conftest import teach


@pytest.fixture
async def dispatcher(embedded):
    teach(embedded, ["a b"])
    services = Services(Settings(), embedded, LocalClient(embedded, 64))
    yield Dispatcher(services, cooldown=0)
    await services.aclose()


def say(dispatcher, line, server=1):
    caller = Caller(1, 1, server, manages_server=True)
    return asyncio.create_task(dispatcher.hear(caller, line, addressed=False))


@pytest.mark.parametrize("line", ["!markov", "!inspect a", "!config votes"])
async def test_a_flood_is_bounded_and_starves_no_one(dispatcher, line):
    ask, release = dispatcher.services.ask, asyncio.Event()

    async def held(call, query):
        if call.caller.server == 1:
            await release.wait()
        return await ask(call, query)

    dispatcher.services.ask = held
    flood = [say(dispatcher, line) for _ in range(60)]
    while sum(task.done() for task in flood) < 60 - limits.MAX_AT_ONCE:
        await asyncio.sleep(0.01)
    assert (await say(dispatcher, "!markov", server=2)).text == "a b"
    release.set()
    answers = await asyncio.gather(*flood)
    assert [answer.text for answer in answers].count(BUSY) == 60 - limits.MAX_AT_ONCE


async def test_all_work_has_the_deadline(dispatcher, monkeypatch):
    monkeypatch.setattr(limits, "DEADLINE_SECONDS", 0.01)
    dispatcher.services.ask = lambda *_: asyncio.Event().wait()
    assert "too long" in (await say(dispatcher, "!inspect a")).text
