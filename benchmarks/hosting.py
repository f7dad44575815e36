"""The memory of compose's five services together, while they train and answer."""

import asyncio
import zipfile
from contextlib import suppress
from itertools import cycle
from pathlib import Path

import psutil

from benchmarks.measuring import Lab
from benchmarks.pages import table
from harness.compose import Stack
from harness.loopback import LoopbackDiscord
from harness.processes import running

_BOOKS = ("sherlock", "war-and-peace", "tinyshakespeare", "chat-lines")
_LARGE = 12_000_000  # bytes, of which two versions all but fill the store
_COMMANDS = ("markov It was", "lstm It was", "blend", "markov --about house", "inspect the")


def _mebibytes(pid: int) -> int:
    """With its children. Pages that several processes share are counted once."""
    total = 0
    with suppress(psutil.Error):
        for process in (top := psutil.Process(pid), *top.children(recursive=True)):
            total += process.memory_full_info().pss
    return total >> 20


async def _peak(folder: Path, corpora: dict[str, bytes]) -> list[int]:
    """Each service's memory when their sum was highest. `sync` trains, and then trains again."""
    (folder / "corpora").mkdir(parents=True)
    options = "".join(f"[{name}]\nminutes = 0.4\n" for name in corpora)
    (folder / "corpora" / "prattle.toml").write_text(options)
    for name, text in corpora.items():
        (folder / "corpora" / f"{name}.txt").write_bytes(text)
    discord, peak = LoopbackDiscord(), [0]
    lines = cycle(f"!{command} --model {name}" for command in _COMMANDS for name in corpora)
    with Stack(folder) as stack, running(*stack.service("worker"), folder / "worker.log") as worker:
        command, env = stack.service("bot")
        async with discord.bot(env, folder / "bot.log", command) as bot:
            services = [stack.store.process, stack.queue.process, worker, bot]
            for _ in range(2):
                with running(*stack.service("sync"), folder / "sync.log") as sync:
                    while sync.poll() is None:
                        await (await discord.say(next(lines))).content()
                        peak = max(peak, [_mebibytes(it.pid) for it in (*services, sync)], key=sum)
                        await asyncio.sleep(0.1)
                assert sync.returncode == 0, (folder / "sync.log").read_text()
                first = next(iter(corpora))
                (folder / "corpora" / f"{first}.txt").write_bytes(corpora[first] + b"\nThe end.\n")
    return peak


def report(lab: Lab) -> str:
    with zipfile.ZipFile(lab.corpora / "novels.zip") as novels:
        text = b"".join(map(novels.read, novels.namelist()))[:_LARGE].rpartition(b"\n")[0]
    cases = {
        "Four corpora, 9 MB in all": {n: (lab.corpora / f"{n}.txt").read_bytes() for n in _BOOKS},
        f"One of {_LARGE // 10**6} MB": {"novels": text},
    }
    rows = []
    for case, corpora in cases.items():
        peak = asyncio.run(_peak(lab.folder / case, corpora))
        rows.append([case, *(f"{size:,}" for size in (*peak, sum(peak)))])
    return table(["MiB, at the peak", "store", "queue", "worker", "bot", "sync", "All"], rows)
