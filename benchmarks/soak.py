"""Many mixed requests over many models, while workers are killed and models replaced."""

import asyncio
import time
from collections import Counter
from contextlib import ExitStack
from itertools import count
from random import Random

import psutil

from benchmarks.measuring import Lab, percentile
from benchmarks.pages import table
from engine.requests import Request
from engine.serving.queue import QueueClient
from engine.stores.redis import RedisStore
from harness.processes import worker

REQUESTS, MODELS, AT_ONCE, LIMIT_SECONDS = 60_000, 20, 48, 3600
_CACHE_MB = 192  # under what the models need, so that eviction is exercised


async def _soak(lab: Lab, stack: ExitStack) -> str:
    random, client = Random(0), QueueClient(lab.redis.url, RedisStore(lab.redis.url))
    numbers, outcomes, times, rows, kills = count(), Counter(), [], [], 0

    def start(name: str) -> psutil.Process:
        return psutil.Process(
            stack.enter_context(
                worker(lab.redis, lab.folder / name, PRATTLE_CACHE_MB=_CACHE_MB)
            ).pid
        )

    def add(number: int) -> None:
        lab.prattle("import", "soak.prattle", "--name", f"m{number}", "--replace")

    async def keep_asking() -> None:
        while next(numbers) < REQUESTS:
            generator = random.choices(["markov", "lstm", "blend"], [80, 15, 5])[0]
            options = {
                "model": f"m{random.randrange(MODELS)}",
                "temperature": random.uniform(0.4, 1.2),
            }
            began = time.perf_counter()
            reply = await client.ask(
                Request(generator=generator, seed="It was", length=80, **options)
            )
            outcomes[reply.error or "text"] += 1
            times.append(time.perf_counter() - began)
            if len(times) % (REQUESTS // 10) == 0:
                sizes = (
                    p.memory_info().rss >> 20
                    for p in (survivor, psutil.Process(), psutil.Process(lab.redis.process.pid))
                )
                rows.append([f"{len(times):,}", *sizes])

    for number in range(MODELS):
        add(number)
    survivor, victim = start("1.log"), start("2.log")
    began, asking = time.perf_counter(), asyncio.gather(*(keep_asking() for _ in range(AT_ONCE)))
    async with asyncio.timeout(LIMIT_SECONDS):
        while not (await asyncio.wait([asking], timeout=random.uniform(4, 12)))[0]:
            victim.kill()
            victim = await asyncio.to_thread(start, "2.log")
            await asyncio.to_thread(add, random.randrange(MODELS))
            kills += 1
    await asking
    await client.close()
    errors = {error: n for error, n in outcomes.items() if error != "text"}
    return (
        f"{REQUESTS:,} requests in {time.perf_counter() - began:.0f} s, with {kills} kills and as "
        f"many replacements: {outcomes['text']:,} texts, {sum(errors.values())} errors"
        f"{errors or ''}, and {REQUESTS - len(times)} lost. The 99th percentile was "
        f"{percentile(times, 0.99):.2f} s, and the slowest took {max(times):.1f} s.\n\n"
        + table(["Replies", "Worker, MiB", "Client, MiB", "Redis, MiB"], rows)
    )


def report(lab: Lab) -> str:
    lab.empty()
    text = (lab.corpora / "sherlock.txt").read_bytes()[:200_000].rpartition(b"\n")[0]
    (lab.folder / "soak.txt").write_bytes(text)
    lab.prattle("train", "soak.txt", "--minutes", 0.2, "--from-scratch")
    lab.prattle("export", "soak", "soak.prattle")
    with ExitStack() as stack:
        return asyncio.run(_soak(lab, stack))
