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


async def _measure(lab: Lab) -> str:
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
        "`!lstm`": network,
        "`!lstm`, a 500-character seed": lambda: (
            "!lstm --model both " + "It was a dark night. " * 23 + "It was"
        ),
        "`!blend`": lambda: f"!blend {random.choice(_SEEDS)} --model both",
    }
    rows = []

    async def record(job: str, asking: Awaitable[list[float]]) -> None:
        times = await asking
        rows.append([job, duration(median(times)), duration(percentile(times, 0.99))])

    async def in_a_row(line: Callable[[], str]) -> list[float]:
        return [await ask(line()) for _ in range(200)]

    async def during(work: Awaitable[object], line: Callable[[], str] = markov) -> list[float]:
        task, times = asyncio.ensure_future(work), []
        while not task.done():
            times.append(await ask(line()))
            await asyncio.sleep(0.02)
        await task
        return times

    async def hog() -> None:
        """Seven members each send three of the costliest command; then again, at temperature 0."""
        for options in ("", "-t 0"):
            line = f"!compare --model both --min-length 1500 {options}"
            await asyncio.gather(*[(await discord.say(line)).content() for _ in range(21)])

    def replace() -> Awaitable[object]:
        return asyncio.to_thread(lab.train, lab.enwik8, "both")

    env = environment(REDIS_URL=lab.redis.url, PRATTLE_COOLDOWN=0)
    async with discord.bot(env, lab.folder / "bot.log"):
        for job, line in jobs.items():
            await ask(line())
            await record(job, in_a_row(line))
        before = _cpu(redis := psutil.Process(lab.redis.process.pid))
        await record("50 a second, half `!markov` and half `!lstm`", paced(50, 20))
        redis_cpu = (_cpu(redis) - before) / 1000
        await record("A flood: 90 a second, likewise", paced(90, 10))
        await record("`!lstm`, behind 21 of `!compare --min-length 1500`", during(hog(), network))
        await replace()
        await record("`!markov` on enwik8, while it is replaced", during(replace()))
    lab.prattle("remove", "both")
    return (
        f"{table(['Event to reply', 'Median', '99th percentile'], rows)}\n\n"
        f"Requests refused as busy, in all: {len(refused)}. "
        f"Redis spent {duration(redis_cpu)} of CPU on each mixed request."
    )


def report(lab: Lab) -> str:
    lab.empty()
    lab.prattle("train", lab.corpora / "sherlock.txt", "--name", "both", "--minutes", 0.15)
    with worker(lab.redis, lab.folder / "worker.log"):
        return asyncio.run(_measure(lab))
