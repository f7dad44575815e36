"""Steering in other languages, on text that no shipped critic has read.

It leaves each model's replies in `build/languages`, to be labelled blind.
"""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from pathlib import Path
from statistics import median

from benchmarks.experiments.bench import Bench
from benchmarks.measuring import Lab, duration, timed
from benchmarks.pages import table
from benchmarks.pretraining.critic_texts import tei
from benchmarks.quality.corpora import Split, sayings
from benchmarks.quality.measures import Measures, is_judged
from engine.models.catalog import Catalog
from engine.requests import Request
from engine.service import Engine
from engine.stores.sqlite import SqliteStore
from training.corpus.prose import sentences

FOLDER = Path("build/languages")  # models that are there already are not trained again
_OWN = "its own critic"
_REPLIES, _SHORTEST = 400, 6  # the latter in words, for a reply to be labelled


def _written(collection: str, author: str, path: str, corpora: Path) -> Iterator[str]:
    return tei(sorted(corpora.glob(f"{collection}/*{author}*.xml")), path)


def _pushkin(corpora: Path) -> Iterator[str]:
    for file in sorted(corpora.glob("RussianNovels/corpus/Pushkin*")):
        yield from sentences(line.lstrip("–— ") for line in file.read_text("utf-8").splitlines())


TEXTS: dict[str, tuple[str, Callable[[Path], Iterable[str]]]] = {
    "en": ("English: sayings", lambda at: sayings(at / "fortunes")),
    "de": ("German: Schnitzler", partial(_written, "gerdracor/tei", "schnitzler", ".//sp/p")),
    "es": ("Spanish: Galdós", partial(_written, "ELTeC-spa/level1", "Galdos", ".//body//p")),
    "pt": ("Portuguese: Eça", partial(_written, "ELTeC-por/level1", "EcaQue", ".//body//p")),
    "fr": ("French: Maupassant", partial(_written, "ELTeC-fra/level1", "Maupass", ".//body//p")),
    "ru": ("Russian: Pushkin", _pushkin),
    "it": (f"Italian, {_OWN}: Svevo", partial(_written, "ELTeC-ita/level1", "Svevo", ".//body//p")),
}


def row(corpora: Path, name: str) -> list[str]:
    title, read = TEXTS[name]
    texts, bench = list(filter(None, read(corpora))), Bench(corpora, FOLDER)
    if not Catalog(store := SqliteStore(FOLDER / "models.sqlite")).refresh().find(name):
        bench.write(f"{name}.txt", "\n".join(texts).encode())
        parts = "--minutes 0.1" if _OWN in title else "--only markov"
        bench.run(f"train {name}.txt --split lines --public {parts}")
    engine, measures, cells = Engine(store), Measures(Split(texts, [])), []
    for polish in (0, 1):
        asked = Request(generator="markov", model=name, polish=polish)
        said = [engine.ask(asked.but(random_seed=n)).text for n in range(_REPLIES)]
        labelled = (text for text in said if len(text.split()) >= _SHORTEST)
        bench.write(f"{name}.{polish}.replies", "\n".join(labelled).encode())
        cells.append(f"{measures.copied(list(filter(is_judged, said))):.2f}")
    seconds = median(timed(partial(engine.ask, asked)) for _ in range(_REPLIES))
    return [title, *cells, f"{len(set(said)) / _REPLIES:.0%}", duration(seconds)]


def report(lab: Lab) -> str:
    header = ["Corpus", "Copied: plain", "steered", "Distinct", "Time"]
    return table(header, (row(lab.corpora, name) for name in TEXTS))
