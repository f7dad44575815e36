"""Voices and their like, through the command line and the bot, on a small and a large chat."""

import asyncio
import csv
import lzma
import shlex
import zipfile
from contextlib import nullcontext
from itertools import product
from pathlib import Path
from random import Random
from statistics import median
from time import perf_counter

from benchmarks.measuring import RUNS, Lab, duration
from benchmarks.pages import table
from harness.loopback import LoopbackDiscord
from harness.processes import environment, worker
from training.corpus.prose import paragraphs, sentences

_IN_BOTH = (
    "ask p1 hello",
    "lstm Well --voice p1",
)
_IN_DISCORD = ("scene p1 p2", "voices", "markov --min-length 1000")
_ON_THE_COMMAND_LINE = ("backup all", "restore all --replace")


def _chat(file: Path, lines: list[str], speakers: int) -> Path:
    random = Random(0)
    with file.open("w", newline="", encoding="utf-8") as stream:
        said = ((f"p{int(speakers ** random.random())}", line) for line in lines)
        csv.writer(stream).writerows([("speaker", "text"), *said])
    return file


def _chats(lab: Lab) -> list[Path]:
    talk = lzma.decompress((lab.corpora / "conversations.txt.xz").read_bytes())[:100_000]
    with zipfile.ZipFile(lab.corpora / "novels.zip") as novels:
        prose = b"".join(map(novels.read, novels.namelist()))[:30_000_000]
    talk, prose = (text.decode(errors="ignore").splitlines() for text in (talk, prose))
    return [
        _chat(lab.folder / "small.csv", talk, 5),
        _chat(lab.folder / "large.csv", list(sentences(paragraphs(map(str.strip, prose)))), 400),
    ]


async def _in_discord(lab: Lab, embedded: bool) -> dict[str, float]:
    store = {"PRATTLE_HOME": lab.folder} if embedded else {"REDIS_URL": lab.redis.url}
    discord = LoopbackDiscord()

    async def seconds(line: str) -> float:
        content = await (turn := await discord.say(f"!{line}")).content()
        assert "p1" in content or "\n-# " in content, content
        return perf_counter() - turn.began

    with nullcontext() if embedded else worker(lab.redis, lab.folder / "worker.log"):
        async with discord.bot(environment(PRATTLE_COOLDOWN=0, **store), lab.folder / "bot.log"):
            times = {
                f"`!{line}`": median([await seconds(line) for _ in range(21)])
                for line in (*_IN_BOTH, *_IN_DISCORD)
            }
            return times | {"`!quiz`, once": await seconds("quiz")}


def _times(lab: Lab, chat: Path, embedded: bool) -> dict[str, float]:
    def run(line: str) -> float:
        return lab.prattle(*shlex.split(line), embedded=embedded).seconds

    times = {"`train --only markov`": lab.train(chat, "m", embedded=embedded).seconds}
    run(f"train {shlex.quote(str(chat))} --name m --only lstm --minutes 0.3")
    times |= asyncio.run(_in_discord(lab, embedded))
    times |= {f"`{line}`": median(map(run, [line] * RUNS)) for line in _IN_BOTH}
    times |= {f"`{line}`": run(line) for line in _ON_THE_COMMAND_LINE}
    run("remove m")
    (lab.folder / "all").unlink()
    return times


def report(lab: Lab) -> str:
    lab.empty()
    columns = [_times(lab, *case) for case in product(_chats(lab), (False, True))]
    return table(
        ["Command", "100 KB, Redis", "100 KB, embedded", "30 MB, Redis", "30 MB, embedded"],
        ([job, *(duration(column[job]) for column in columns)] for job in columns[0]),
    )
