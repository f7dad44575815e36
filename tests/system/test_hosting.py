"""The whole system as processes, against a Discord on loopback."""

import asyncio
import subprocess
from contextlib import ExitStack
from pathlib import Path

from engine.requests import Request
from engine.serving import protocol
from engine.serving.queue import QueueClient
from harness.loopback import TOKEN, LoopbackDiscord
from harness.processes import PRATTLE, RedisServer, environment, running, wait_for
from tests.conftest import teach
from tests.support.compose import SERVICES, service_command
from tests.support.texts import VOCABULARY, village


def test_compose_keeps_redis_private_and_the_token_with_the_bot():
    assert not any("ports" in service for service in SERVICES.values())
    assert [name for name, service in SERVICES.items() if "env_file" in service] == ["bot"]
    assert all(
        service["restart"] == "unless-stopped"
        for name, service in SERVICES.items()
        if name != "sync"
    )


async def test_compose_s_services_give_a_bot_that_answers(tmp_path):
    (corpora := tmp_path / "corpora").mkdir()
    (corpora / "village.txt").write_text("\n".join(village()))
    with ExitStack() as stack:
        store, queue = (
            stack.enter_context(RedisServer(tmp_path / name, *service_command(name)[1:]))
            for name in ("store", "queue")
        )

        def service(name):
            """Its own command and environment, with containers' addresses made local."""
            local = {
                "redis://store:6379": store.url,
                "redis://queue:6379": queue.url,
                "/corpora": corpora,
            }
            local["/tmp/healthy"] = tmp_path / f"{name}.healthy"
            settings = {
                key: local.get(value, value) for key, value in SERVICES[name]["environment"].items()
            }
            arguments = [str(local.get(word, word)) for word in service_command(name)[1:]]
            return [*PRATTLE, *arguments], environment(PRATTLE_COOLDOWN=0, **settings)

        assert stack.enter_context(running(*service("sync"), "sync.log")).wait(300) == 0
        worker = stack.enter_context(running(*service("worker"), "worker.log"))
        discord, (command, env) = LoopbackDiscord(), service("bot")
        async with discord.bot(env, "bot.log", command) as bot:
            wait_for(lambda: queue.client.exists(protocol.HEARTBEAT))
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

            # With the LSTM lane busy, a slash command is acknowledged in time and Markov goes on.
            client = QueueClient(queue.url)
            long = Request(generator="lstm", length=100_000, fill=True, allow_copies=True)
            hog = asyncio.create_task(client.ask(long))
            await asyncio.sleep(0.2)
            slow, quick = await discord.slash("lstm"), await discord.slash("markov")
            assert "-# markov" in await quick.content()
            await asyncio.sleep(0.1)
            assert not slow.answered.is_set()

            for name in ("bot", "worker"):
                check = SERVICES[name]["healthcheck"]["test"][1].replace("$$", "$")
                assert subprocess.run(check, shell=True, env=service(name)[1]).returncode == 0
            bot.terminate()
            assert "-# lstm" in await slow.content()
            assert slow.acknowledged < 3
            assert await asyncio.to_thread(bot.wait, 10) == 0
            await hog
            await client.close()
        worker.terminate()
        assert worker.wait(10) == 0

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
