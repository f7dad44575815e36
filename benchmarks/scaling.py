"""Whole commands at 1, 10 and 100 MB, to see that the cost of a megabyte stays level."""

import bz2
import csv
import json
from collections.abc import Iterator
from itertools import cycle
from pathlib import Path
from statistics import median

from benchmarks.measuring import Lab, duration, timed
from benchmarks.pages import table
from training.corpus.loading import load
from training.corpus.options import ReadOptions

_SIZES = (1, 10, 100)


def _inputs(lab: Lab, megabytes: int) -> dict[str, Path]:
    """Text is a prefix of enwik8. The chat and the Japanese are small, so they are repeated."""
    size, folder = megabytes * 1_000_000, lab.folder
    files = {
        name: folder / f"input-{name}"
        for name in ("a.txt", "a.xml", "a.csv", "a.json", "chat.txt", "ja.txt")
    }

    def prefix(data: bytes) -> bytes:
        return (data * (size // len(data) + 1))[:size].rpartition(b"\n")[0]

    def lines() -> Iterator[tuple[int, str]]:
        chat = (lab.corpora / "chat-lines.txt").read_text("utf-8").splitlines()
        return zip(range(size // 70), cycle(chat))

    files["a.txt"].write_bytes(lab.enwik8.read_bytes()[:size].rpartition(b"\n")[0])
    with bz2.open(lab.corpora / "enwik8.bz2") as dump:
        files["a.xml"].write_bytes(dump.read(size).rpartition(b"\n")[0])
    files["chat.txt"].write_bytes(prefix((lab.corpora / "chat-lines.txt").read_bytes()))
    files["ja.txt"].write_bytes(prefix((lab.corpora / "ja-kojiki.txt").read_bytes()))
    with files["a.csv"].open("w", newline="", encoding="utf-8") as stream:
        csv.writer(stream).writerows(
            [("id", "author", "text"), *((n, "somebody-or-other", t) for n, t in lines())]
        )
    files["a.json"].write_text(json.dumps([{"id": n, "text": text} for n, text in lines()]))
    return files


def _costs(lab: Lab, megabytes: int) -> Iterator[tuple[str, str]]:
    files = _inputs(lab, megabytes)
    for job, name in (("Read CSV", "a.csv"), ("Read JSON", "a.json"), ("Clean wiki XML", "a.xml")):
        seconds = timed(lambda file=files[name]: load([str(file)], ReadOptions(), lambda _: None))
        yield job, duration(seconds)
    for job, name, options, embedded in (
        ("Train, chat lines", "chat.txt", (), False),
        ("Train, Japanese", "ja.txt", (), False),
        ("Train, characters to order 12", "a.txt", ("--unit", "char", "--order", 12), False),
        ("Train, words, embedded store", "a.txt", (), True),
    ):
        lab.empty()
        ran = lab.train(files[name], "m", *options, embedded=embedded)
        yield job, f"{duration(ran.seconds)}, {ran.peak_mb:,.0f} MiB"
        if "--unit" in options:
            yield (
                "`markov`, characters at order 12",
                duration(lab.prattle("markov", "In the").seconds),
            )
    for command in (
        ("markov", "In the"),
        ("inspect", "m"),
        ("inspect", "m", "the"),
        ("remove", "m"),
    ):
        yield (
            f"`{' '.join(command)}`, embedded store",
            duration(lab.prattle(*command, embedded=True).seconds),
        )


def report(lab: Lab) -> str:
    columns = [dict(_costs(lab, megabytes)) for megabytes in _SIZES]
    rows = [[job, *(column[job] for column in columns)] for job in columns[0]]
    lab.train(lab.corpora / "sherlock.txt", "sherlock")
    helping, speaking = (
        median(lab.prattle(word).seconds for _ in range(9)) for word in ("--help", "markov")
    )
    return (
        f"{table(['Job', *(f'{size} MB' for size in _SIZES)], rows)}\n\n"
        f"`prattle --help` takes {duration(helping)}, "
        f"and `prattle markov` on Sherlock in Redis {duration(speaking)}."
    )
