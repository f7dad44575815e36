"""From a Discord event to the reply, through the bot, Redis and one worker."""

import asyncio
import time
from collections.abc import Awaitable, Callable
from random import Random
from statistics import median

import psutil

from benchmarks.measuring import Lab, duration, percentile
from benchmarks.pages import table
from engine.serving.client import BUSY
from harness.loopback import LoopbackDiscord
from harness.processes import environment, worker

_SEEDS = [
    "It was a",
    "Sherlock Holmes",
    "I have",
    "The door",
    "",
    "My dear Watson,",
    "He said that",
]


def _cpu(process: psutil.Process) -> float:
    return sum(process.cpu_times()[:2])


async def _measure(lab: Lab, serving: psutil.Process) -> str:
    discord, random, refused = LoopbackDiscord(), Random(0), []

    async def ask(line: str) -> float:
        turn = await discord.say(line)
        content = await turn.content()
        assert "\n-# " in content or content == BUSY, content
        if content == BUSY:
            refused.append(line)
        return time.perf_counter() - turn.began

    def markov() -> str:
        return f"!markov {random.choice(_SEEDS)} --model both"

    def network() -> str:
        return f"!lstm {random.choice(_SEEDS)} --model both"

    async def paced(rate: int, seconds: int) -> list[float]:
        """Arrivals at random, whether or not earlier ones are answered."""
        tasks, due = [], time.perf_counter()
        for _ in range(rate * seconds):
            due += random.expovariate(rate)
            await asyncio.sleep(due - time.perf_counter())
            tasks.append(asyncio.create_task(ask(random.choice([markov, network])())))
        return await asyncio.gather(*tasks)

    jobs = {
        "`!markov`": markov,
        "`!markov --polish 0`": lambda: f"{markov()} --polish 0",
        "`!markov`, a new temperature each time": lambda: f"{markov()} -t {random.uniform(0.3, 2)}",
        "`!markov`, a 500-character seed": lambda: (
            "!markov --model both " + "It was a dark night. " * 23 + "It was"
        ),
        "`!lstm`": network,
        "`!lstm`, 300 characters (a `--raw` model)": lambda: "!lstm It was a --model raw",
        "`!lstm`, a 500-character seed": lambda: (
            "!lstm --model both " + "It was a dark night. " * 23 + "It was"
        ),
        "`!blend`": lambda: f"!blend {random.choice(_SEEDS)} --model both",
    }
    rows = []

    async def record(job: str, asking: Awaitable[list[float]]) -> None:
        before = _cpu(serving)
        times = await asking
        figures = median(times), percentile(times, 0.99), (_cpu(serving) - before) / len(times)
        rows.append([job, *map(duration, figures)])

    async def in_a_row(line: Callable[[], str]) -> list[float]:
        return [await ask(line()) for _ in range(200)]

    async def during(work: Awaitable[object]) -> list[float]:
        task, times = asyncio.ensure_future(work), []
        while not task.done():
            times.append(await ask(markov()))
            await asyncio.sleep(0.02)
        await task
        return times

    def replace() -> Awaitable[object]:
        return asyncio.to_thread(lab.train, lab.enwik8, "both")

    env = environment(REDIS_URL=lab.redis.url, PRATTLE_COOLDOWN=0)
    async with discord.bot(env, lab.folder / "bot.log") as bot:
        for job, line in jobs.items():
            await ask(line())
            await record(job, in_a_row(line))
        before = _cpu(redis := psutil.Process(lab.redis.process.pid))
        await record("50 a second, half `!markov` and half `!lstm`", paced(50, 40))
        redis_cpu = (_cpu(redis) - before) / 2000
        await record("A flood: 90 a second, likewise", paced(90, 10))
        await replace()
        await record("`!markov` on enwik8", during(asyncio.sleep(25)))
        lab.redis.client.slowlog_reset()
        await record("The same, while enwik8 is being replaced", during(replace()))
        sizes = [p.memory_info().rss >> 20 for p in (serving, psutil.Process(bot.pid))]
    lab.prattle("remove", "both")
    slowest = max((entry["duration"] for entry in lab.redis.client.slowlog_get(-1)), default=0)
    return (
        f"{table(['Event to reply', 'Median', '99th percentile', 'Worker CPU'], rows)}\n\n"
        f"Requests refused as busy, in all: {len(refused)}. "
        f"Redis spent {duration(redis_cpu)} of CPU on each mixed request. Its slowest command, "
        f"while enwik8 was replaced and removed, took {duration(slowest / 1e6)}. "
        f"The worker ended at {sizes[0]} MiB and the bot at {sizes[1]} MiB."
    )


def report(lab: Lab) -> str:
    lab.empty()
    lab.redis.client.config_set("slowlog-log-slower-than", 5000)
    lab.redis.client.config_set("slowlog-max-len", 10_000)
    lab.prattle("train", lab.corpora / "sherlock.txt", "--name", "both", "--minutes", 0.15)
    raw = "--name", "raw", "--raw", "--only", "lstm", "--minutes", 0.15
    lab.prattle("train", lab.corpora / "sherlock.txt", *raw)
    with worker(lab.redis, lab.folder / "worker.log") as process:
        return asyncio.run(_measure(lab, psutil.Process(process.pid)))
