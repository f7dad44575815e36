"""The whole system as processes, against a Discord on loopback."""

import asyncio
import os
import signal
import subprocess
from pathlib import Path

import pytest

from engine.models import keys
from harness import compose
from harness.loopback import TOKEN, LoopbackDiscord
from harness.processes import RedisServer, environment, running, wait_for
from tests.conftest import teach
from tests.support.texts import VOCABULARY, village

SERVICES = compose.services()


def test_compose_keeps_redis_private_and_the_token_with_the_bot():
    assert not any("ports" in service for service in SERVICES.values())
    assert [name for name, service in SERVICES.items() if "env_file" in service] == ["bot"]
    assert all(
        service["restart"] == "unless-stopped"
        for name, service in SERVICES.items()
        if name != "sync"
    )


def test_compose_overrides_no_setting_of_the_host_s():
    for name in ("sync", "worker", "bot"):
        own = dict.fromkeys(SERVICES[name]["environment"], "mine")
        assert "REDIS_URL" in own
        assert compose.services(**own)[name]["environment"] == own


async def test_compose_s_services_give_a_bot_that_answers(tmp_path):
    (corpora := tmp_path / "corpora").mkdir()
    (corpora / "village.txt").write_text("\n".join(village()))
    with compose.Stack(tmp_path) as stack:
        service, queue = stack.service, stack.queue
        assert stack.enter_context(running(*service("sync"), "sync.log")).wait(300) == 0
        worker = stack.enter_context(running(*service("worker"), "worker.log"))
        discord, (command, env) = LoopbackDiscord(), service("bot")
        async with discord.bot(env, "bot.log", command) as bot:
            wait_for(lambda: queue.client.keys("*heartbeat"))
            for turn in (
                await discord.say("!markov Old Marta --temp 0.7"),
                await discord.say("!lstm Old Marta --temp 0.4"),
                await discord.slash("markov", seed="Old Marta", temperature=0.7),
                await discord.slash("lstm", seed="Old Marta", temperature=0.4),
            ):
                words = (await turn.content()).splitlines()[0].lower().rstrip(".").split()
                assert words[:2] == ["old", "marta"]
                assert sum(word in VOCABULARY for word in words) >= max(4, 0.8 * len(words))
                assert turn.bodies[0]["allowed_mentions"] == {"parse": []}

            for name in ("bot", "worker"):
                wait_for((tmp_path / f"{name}.healthy").exists)
                check = SERVICES[name]["healthcheck"]["test"][1].replace("$$", "$")
                assert subprocess.run(check, shell=True, env=service(name)[1]).returncode == 0

            # A slash command that the worker holds up is acknowledged, and a stop waits for it.
            (heartbeat,) = wait_for(lambda: queue.client.keys("*heartbeat"))
            worker.send_signal(signal.SIGSTOP)
            os.waitpid(worker.pid, os.WUNTRACED)
            queue.client.set(heartbeat, 1)
            slow = await discord.slash("lstm")
            await asyncio.to_thread(wait_for, lambda: slow.acknowledged)
            bot.terminate()
            worker.send_signal(signal.SIGCONT)
            assert "-# lstm" in await slow.content()
            assert await asyncio.to_thread(bot.wait, 60) == 0
        worker.terminate()
        assert worker.wait(60) == 0

    logs = "".join(path.read_text() for path in tmp_path.glob("*.log"))
    assert "oauth2/authorize" in logs
    assert not any(secret in logs for secret in (TOKEN, "Marta", "Traceback"))
    assert not any((tmp_path / "queue").iterdir())


async def test_with_no_redis_and_no_content_intent(embedded, tmp_path):
    teach(embedded, ["a b"])
    discord = LoopbackDiscord(message_content=False)
    async with discord.bot(environment(PRATTLE_HOME=tmp_path / "home"), "bot.log"):
        assert (await (await discord.slash("markov")).content()).startswith("a b\n-# ")
    assert "turn on Message Content Intent" in Path("bot.log").read_text()


async def test_with_redis_down(tmp_path):
    discord, url = LoopbackDiscord(), RedisServer(tmp_path).url.replace("//", "//:hunter2@")
    async with discord.bot(environment(REDIS_URL=url), "bot.log"):
        assert "Redis is not answering" in await (await discord.say("!markov")).content()
    assert "hunter2" not in Path("bot.log").read_text()


async def test_a_wrong_token_is_one_plain_line(tmp_path):
    env = environment(DISCORD_TOKEN="wrong", PRATTLE_HOME=tmp_path)
    async with LoopbackDiscord().bot(env, "bot.log", ready=False) as bot:
        assert bot.returncode == 1
    (line,) = Path("bot.log").read_text().splitlines()
    assert "refused DISCORD_TOKEN" in line


@pytest.mark.parametrize(("code", "cause"), [(4004, "DISCORD_TOKEN"), (4014, "Message Content")])
async def test_a_gateway_that_refuses_is_not_blamed_on_the_network(tmp_path, code, cause):
    discord = LoopbackDiscord(close_code=code)
    async with discord.bot(environment(PRATTLE_HOME=tmp_path), "bot.log", ready=False) as bot:
        assert bot.returncode == 1
    log = Path("bot.log").read_text()
    assert (cause in log.splitlines()[-1], "Traceback" in log) == (True, False)


async def test_a_server_left_during_a_disconnect_is_forgotten(embedded, tmp_path):
    discord = LoopbackDiscord()
    async with discord.bot(environment(PRATTLE_HOME=tmp_path / "home"), "bot.log"):
        await (await discord.say("!config block turnip")).content()
        assert embedded.keys(keys.ALL_SERVERS)
        await discord.come_back_without_the_server()
        await asyncio.to_thread(wait_for, lambda: not embedded.keys(keys.ALL_SERVERS))
