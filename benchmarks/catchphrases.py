"""Whether side characters say their own words as often as they do in the script."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import mean, median

from benchmarks.experiments.bench import Bench
from benchmarks.measuring import Lab
from benchmarks.pages import table
from engine.models.catalog import Catalog
from engine.requests import Request
from engine.service import Engine
from engine.stores.sqlite import SqliteStore
from engine.text.words import words_in
from training.corpus.loading import load
from training.corpus.options import ReadOptions

_FOLDER = Path("build/catchphrases")  # a model that is there already is not trained again
_FEWEST, _MOST, _TELLING = 100, 1000, 5


@dataclass(frozen=True)
class Kept:
    speaker: str
    words: Sequence[str]
    lines: float  # the share of replies that hold one of them, as a share of the real lines'
    rate: float  # the same for their share of all words
    distinct: float


def _telling(own: Counter[str], everyone: Counter[str]) -> list[str]:
    """Of those that are thrice as likely from the speaker, the best by count times log odds."""
    odds = {word: n / own.total() * everyone.total() / everyone[word] for word, n in own.items()}
    peculiar = (word for word in own if odds[word] >= 3)
    return sorted(peculiar, key=lambda word: -own[word] * math.log(odds[word]))[:_TELLING]


def _shares(texts: Sequence[str], words: Sequence[str]) -> tuple[float, float]:
    said = [[word in words for word in words_in(text)] for text in texts]
    return mean(map(any, said)), sum(map(sum, said)) / sum(map(len, said))


def measure(
    engine: Engine,
    voices: dict[str, str],
    lines: dict[str, list[str]],
    count: int,
    **options: object,
) -> Iterator[Kept]:
    counts = {who: Counter(words_in(" ".join(said))) for who, said in lines.items()}
    everyone = Counter(word for own in counts.values() for word in own.elements())
    for who, voice in voices.items():
        if _FEWEST <= len(lines[who]) <= _MOST:
            words = _telling(counts[who], everyone)
            asked = Request(**{"generator": "markov", "voice": voice} | options)
            texts = [engine.ask(asked.but(random_seed=n)).text for n in range(count)]
            ours, real = _shares(texts, words), _shares(lines[who], words)
            yield Kept(who, words, ours[0] / real[0], ours[1] / real[1], len(set(texts)) / count)


def south_park(corpora: Path) -> tuple[Engine, dict[str, str], dict[str, list[str]]]:
    """The engine, and each speaker's voice and lines."""
    script = (corpora / "SouthParkData" / "by-season").absolute()
    bench, catalog = Bench(corpora, _FOLDER), Catalog(SqliteStore(_FOLDER / "models.sqlite"))
    if not catalog.refresh().find("show"):
        bench.run(f"train {script} --name show --field line --minutes 1")
    lines = defaultdict(list)
    for who, text in load([str(script)], ReadOptions(field="line"), lambda _: None).messages():
        lines[who].append(text)
    voices = {it.name: f"show/{it.key}" for it in catalog.refresh().get("show").speakers}
    return Engine(catalog.store), voices, lines


def summary(kept: Sequence[Kept]) -> list[str]:
    worst = min(kept, key=lambda each: each.lines)
    return [
        f"{median(each.lines for each in kept):.0%}",
        f"{worst.lines:.0%}, {worst.speaker}",
        f"{median(each.rate for each in kept):.0%}",
        f"{median(each.distinct for each in kept):.0%}; {min(each.distinct for each in kept):.0%}",
    ]


def report(lab: Lab) -> str:
    staged = south_park(lab.corpora)
    ways = {
        "markov --polish 0": {"count": 200, "polish": 0},
        "markov": {"count": 200},
        "lstm": {"count": 20, "generator": "lstm"},
    }
    rows = ([f"`{way}`", *summary(list(measure(*staged, **it)))] for way, it in ways.items())
    header = ["Replies with a telling word", "Median", "Least", "By the word", "Distinct; least"]
    return table(header, rows)
