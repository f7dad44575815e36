"""What keeping a chat's secrets costs, and whether any gets out."""

import re
from collections import Counter
from collections.abc import Iterator
from functools import partial
from statistics import median

from benchmarks.measuring import Lab, duration, timed
from benchmarks.pages import table
from engine.requests import Request
from engine.service import Engine
from engine.stores.sqlite import SqliteStore

_REPLIES = 500


def _pieces(text: str) -> set[object]:
    """Its words, and its runs of six."""
    words = re.findall(r"[^\W_]+(?:'[^\W_]+)*", text.lower())
    return {*words, *(tuple(words[at : at + 6]) for at in range(len(words) - 5))}


def _rows(lab: Lab, size: int) -> Iterator[list[str]]:
    lines = (lab.corpora / "chat-lines.txt").read_text("utf-8").splitlines()[:size]
    (file := lab.folder / "chat.txt").write_text("\n".join(lines), "utf-8")
    held = Counter(piece for line in lines for piece in _pieces(line))

    def leaks(text: str) -> bool:
        return any(held[it] < 3 if isinstance(it, str) else held[it] == 1 for it in _pieces(text))

    for privacy in ("public", "private"):
        lab.train(file, privacy, f"--{privacy}", embedded=True)
        engine = Engine(SqliteStore(lab.folder / "models.sqlite"))
        asked = Request(generator="markov", model=privacy)
        said = [engine.ask(asked.but(random_seed=n)).text for n in range(_REPLIES)]
        yield [
            f"{size:,}, {privacy}",
            f"{sum(map(leaks, said)) / _REPLIES:.1%}",
            f"{len(set(said)) / _REPLIES:.1%}",
            duration(median(timed(partial(engine.ask, asked)) for _ in range(_REPLIES))),
        ]


def report(lab: Lab) -> str:
    header = ["Messages", "Replies that tell", "Distinct", "Time"]
    return table(header, (row for size in (3000, 40_000) for row in _rows(lab, size)))
