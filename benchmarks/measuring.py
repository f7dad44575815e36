"""Timing things in turn, and reporting medians."""

import bz2
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from statistics import median

from harness.processes import PRATTLE, RedisServer, environment

RUNS = 3
# A child's peak memory starts from its parent's, so a tiny process stands between.
_MEASURE = """
import os, sys, time
began = time.perf_counter()
_, status, usage = os.wait4(os.posix_spawn(sys.argv[1], sys.argv[1:], os.environ), 0)
unit = 1 << 20 if sys.platform == "darwin" else 1024
print(time.perf_counter() - began, usage.ru_maxrss / unit)
sys.exit(status != 0)
"""


@dataclass(frozen=True)
class Process:
    seconds: float
    peak_mb: float
    output: str


@dataclass
class Lab:
    """The corpora, a scratch folder, and a Redis without persistence."""

    corpora: Path
    folder: Path
    redis: RedisServer

    @cached_property
    def enwik8(self) -> Path:
        """Without its first line, so that it is read as plain text, markup and all."""
        text = bz2.decompress((self.corpora / "enwik8.bz2").read_bytes())
        (file := self.folder / "enwik8.txt").write_bytes(text.partition(b"\n")[2])
        return file

    def run(self, *command: object, embedded: bool = False) -> Process:
        store = {"PRATTLE_HOME": self.folder} if embedded else {"REDIS_URL": self.redis.url}
        words = [sys.executable, "-S", "-c", _MEASURE, *map(str, command)]
        ran = subprocess.run(
            words, env=environment(**store), cwd=self.folder, capture_output=True, text=True
        )
        assert ran.returncode == 0, ran.stderr
        output, _, figures = ran.stdout.rstrip().rpartition("\n")
        return Process(*map(float, figures.split()), output)

    def prattle(self, *arguments: object, embedded: bool = False) -> Process:
        return self.run(*PRATTLE, *arguments, embedded=embedded)

    def train(self, file: Path, name: str, *options: object, embedded: bool = False) -> Process:
        words = ("train", file, "--name", name, "--only", "markov", "--replace", *options)
        return self.prattle(*words, embedded=embedded)

    def empty(self) -> None:
        self.redis.client.flushall(asynchronous=True)
        while self.redis.client.info("memory")["lazyfree_pending_objects"]:
            time.sleep(0.1)


def timed(work: Callable[[], object]) -> float:
    began = time.perf_counter()
    work()
    return time.perf_counter() - began


def in_turn(*sides: Callable[[], float], runs: int = 5) -> list[float]:
    """Each side's median, from runs that alternate so that drift hits all alike."""
    return list(map(median, zip(*([side() for side in sides] for _ in range(runs)), strict=True)))


def percentile(values: Sequence[float], share: float) -> float:
    return sorted(values)[int(share * (len(values) - 1))]


def duration(seconds: float) -> str:
    return f"{seconds:.3g} s" if seconds >= 1 else f"{seconds * 1000:.3g} ms"
