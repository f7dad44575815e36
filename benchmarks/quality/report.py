"""Each generator beside markovify, on four corpora."""

import random
from collections.abc import Callable, Iterator
from itertools import count
from pathlib import Path
from statistics import median

import markovify

from benchmarks.experiments.bench import Bench
from benchmarks.measuring import Lab, duration, timed
from benchmarks.pages import table
from benchmarks.quality.corpora import NAMES, split
from benchmarks.quality.measures import COUNTED, JUDGED, Measures, is_judged
from engine.models.catalog import Catalog
from engine.requests import Generator, Request
from engine.service import Engine
from engine.stores.sqlite import SqliteStore

_FOLDER = Path("build/quality")  # models that are there already are not trained again
_HEADER = [
    "Gap closed",
    "Variety",
    "Copied",
    "Words",
    "Distinct",
    "Commonest opening",
    "Stutters",
    "Time",
]


def _sample(write: Callable[[int], str]) -> tuple[list[str], float]:
    """Consecutive replies, enough for every measure, and the median time of the later half."""
    texts, times, judged = [], [], 0
    for number in count():
        times.append(timed(lambda number=number: texts.append(write(number))))
        judged += is_judged(texts[-1])
        if judged >= JUDGED and len(texts) >= COUNTED:
            break
    return texts, median(times[len(times) // 2 :])


def _rows(lab: Lab, name: str) -> Iterator[list[str]]:
    corpus, bench = split(lab.corpora, name), Bench(lab.corpora, _FOLDER)
    store = SqliteStore(_FOLDER / "models.sqlite")
    model = Catalog(store).refresh().find(name)
    if not (model and model.lstm):
        bench.write(f"{name}.txt", "\n".join(corpus.training).encode())
        bench.run(f"train {name}.txt --split lines --replace")
    engine, measures = Engine(store), Measures(corpus)
    peer = markovify.NewlineText("\n".join(corpus.training), well_formed=False).compile()
    random.seed(0)
    samples = {"markovify": _sample(lambda _: peer.make_sentence(tries=100))}
    for generator, polish in [(Generator.MARKOV, 0), *((each, 1) for each in Generator)]:
        asked = Request(generator=generator, model=name, polish=polish)
        samples[f"`{generator}{'' if polish else ' --polish 0'}`"] = _sample(
            lambda n, asked=asked: engine.ask(asked.but(random_seed=n)).text
        )
    real, scores = measures.of(corpus.held_out), {k: measures.of(v[0]) for k, v in samples.items()}
    base = scores["markovify"]
    for writer, got in {"Held-out sentences": real, **scores}.items():
        yield [
            writer,
            f"{(got.fluency - base.fluency) / (real.fluency - base.fluency):.0%}",
            f"{got.variety / base.variety:.2f}",
            f"{got.copied:.2f}",
            f"{got.length:g}",
            f"{got.distinct:.1%}",
            f"{got.opening:.1%}",
            str(got.stutters),
            duration(samples[writer][1]) if writer in samples else "",
        ]


def report(lab: Lab) -> str:
    """Every measure is printed, and the first two are published."""
    columns = []
    for name, title in NAMES.items():
        print(table([title, *_HEADER], rows := list(_rows(lab, name))), flush=True)
        columns.append({writer: f"{gap}; {variety}" for writer, gap, variety, *_ in rows[2:]})
    rows = ([writer, *(column[writer] for column in columns)] for writer in columns[0])
    return table(["Gap closed; variety", *NAMES.values()], rows)
