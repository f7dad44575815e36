"""What the votes of members who like one topic do to a chain."""

from itertools import count
from pathlib import Path

from benchmarks.measuring import Lab
from benchmarks.pages import table
from engine.inspection import plots
from engine.stores.redis import RedisStore
from harness.electorate import Electorate

_TOPICS = {
    "the house": r"\b(room|door|window|house|table|chair)\b",
    "Holmes": r"\bHolmes\b",
    "crime": r"\b(police|murder|crime|criminal|evidence|case|[Ii]nspector)\b",
}
_CHECKPOINTS = range(0, 401, 100)


def report(lab: Lab) -> str:
    lab.train(lab.corpora / "sherlock.txt", "sherlock")
    store, servers = RedisStore(lab.redis.url), count(1)
    bystander = Electorate(store, "sherlock", next(servers), 1, "")
    before, curves, rows = bystander.replies(range(500)), {}, []
    for name, voters in [*((name, 20) for name in _TOPICS), ("the house", 1)]:
        electorate, polls = Electorate(store, "sherlock", next(servers), voters, _TOPICS[name]), []
        for votes in _CHECKPOINTS:
            electorate.vote(_CHECKPOINTS.step if votes else 0)
            polls.append(electorate.poll())
        label = f"{name}, {voters} voter{'s' * (voters > 1)}"
        curves[label] = [100 * share for share, _ in polls]
        (first, _), (last, distinct) = polls[0], polls[-1]
        rows.append([label, f"{first:.1%}", f"{last:.1%}", f"{distinct:.1%}"])
    figure = plots.curves(
        "Votes on Sherlock", ("votes", _CHECKPOINTS), "% of replies on the topic", curves
    )
    figure.savefig(Path("docs/pictures/votes.png"))
    assert bystander.replies(range(500)) == before, "votes swayed another server"
    return table(["Topic", "Before", "After 400 votes", "Distinct replies"], rows)
