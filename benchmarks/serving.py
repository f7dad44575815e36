"""From a Discord event to the reply, through the bot, Redis and one worker."""

import asyncio
import time
from random import Random
from statistics import median

import psutil

from benchmarks import lstm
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

    def record(job: str, times: list[float], cpu: float) -> None:
        rows.append(
            [
                job,
                duration(median(times)),
                duration(percentile(times, 0.99)),
                duration(cpu / len(times)),
            ]
        )

    env = environment(REDIS_URL=lab.redis.url, PRATTLE_COOLDOWN=0)
    async with discord.bot(env, lab.folder / "bot.log") as bot:
        for job, line in jobs.items():
            await ask(line())
            before = sum(serving.cpu_times()[:2])
            record(
                job, [await ask(line()) for _ in range(200)], sum(serving.cpu_times()[:2]) - before
            )
        before, redis_before = (
            sum(serving.cpu_times()[:2]),
            sum(psutil.Process(lab.redis.process.pid).cpu_times()[:2]),
        )
        record(
            "50 a second, half `!markov` and half `!lstm`",
            await paced(50, 40),
            sum(serving.cpu_times()[:2]) - before,
        )
        redis_cpu = (
            sum(psutil.Process(lab.redis.process.pid).cpu_times()[:2]) - redis_before
        ) / 2000

        before = sum(serving.cpu_times()[:2])
        record(
            "A flood: 90 a second, likewise",
            await paced(90, 10),
            sum(serving.cpu_times()[:2]) - before,
        )

        command = (
            lab.prattle,
            "train",
            lab.enwik8,
            "--name",
            "both",
            "--only",
            "markov",
            "--replace",
        )
        await asyncio.to_thread(*command)
        lab.redis.client.slowlog_reset()
        before, times, training = (
            sum(serving.cpu_times()[:2]),
            [],
            asyncio.create_task(asyncio.to_thread(*command)),
        )
        while not training.done():
            times.append(await ask(markov()))
            await asyncio.sleep(0.02)
        record(
            "`!markov` on enwik8, while it is being replaced",
            times,
            sum(serving.cpu_times()[:2]) - before,
        )
        await training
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
    lstm.train(lab)
    raw = "--name", "raw", "--raw", "--only", "lstm", "--minutes", 0.15
    lab.prattle("train", lab.corpora / "sherlock.txt", *raw)
    with worker(lab.redis, lab.folder / "worker.log") as process:
        return asyncio.run(_measure(lab, psutil.Process(process.pid)))
