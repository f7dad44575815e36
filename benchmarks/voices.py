"""Whether speakers sound like themselves, last and mix."""

import json
import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from itertools import pairwise
from pathlib import Path
from statistics import mean

from benchmarks.experiments.bench import Bench
from benchmarks.measuring import Lab
from benchmarks.pages import table
from engine.models.catalog import Catalog
from engine.models.names import speaker_key
from engine.requests import Request
from engine.service import Engine
from engine.stores.sqlite import SqliteStore
from engine.text.words import words_in
from training.corpus.loading import load
from training.corpus.options import ReadOptions

_FOLDER = Path("build/voices")  # models that are there already are not trained again
_PARTS, _HELD_OUT, _LINES = 10, 10, 300
Lines = Mapping[str, Sequence[str]]


class Classifier:
    """Naive Bayes over words, with add-one smoothing and equal priors."""

    def __init__(self, lines: Lines) -> None:
        self._counts = {who: Counter(words_in(" ".join(said))) for who, said in lines.items()}
        known = len(set().union(*self._counts.values()))
        self._totals = {who: counts.total() + known for who, counts in self._counts.items()}

    def accuracy(self, lines: Lines) -> float:
        return mean(mean(self._name(text) == who for text in said) for who, said in lines.items())

    def _name(self, text: str) -> str:
        def likelihood(who: str) -> float:
            return sum(math.log((self._counts[who][w] + 1) / self._totals[who]) for w in words)

        words = words_in(text)
        return max(self._counts, key=likelihood)


class Stage:
    """Shakespeare without every tenth sentence, Sherlock, and a hundredth as much of Romeo."""

    def __init__(self, corpora: Path) -> None:
        self.training, self.held_out = defaultdict(list), defaultdict(list)
        script = []
        for number, (who, text) in enumerate(_messages(corpora / "tinyshakespeare.txt")):
            (self.training if number % _HELD_OUT else self.held_out)[who].append(text)
            script += [json.dumps({"speaker": who, "text": text})] * bool(number % _HELD_OUT)
        self.sherlock = [text for _, text in _messages(corpora / "sherlock.txt")]
        self.small = (self.training["ROMEO"] + self.training["JULIET"])[:]
        while sum(map(len, self.small)) > sum(map(len, self.sherlock)) / 100:
            self.small.pop()
        bench, store = Bench(corpora, _FOLDER), SqliteStore(_FOLDER / "models.sqlite")
        for file, lines, options in (
            ("play.jsonl", script, "--public"),
            ("sherlock.txt", self.sherlock, "--only markov --split lines"),
            ("small.txt", self.small, "--only markov --split lines"),
        ):
            if not Catalog(store).refresh().find(Path(file).stem):
                bench.write(file, "\n".join(lines).encode())
                bench.run(f"train {file} {options}")
        self.engine = Engine(store)

    def say(
        self, voice: str, count: int = _LINES, generator: str = "markov", **options: object
    ) -> list[str]:
        asked = partial(Request, generator=generator, voice=voice, **options)
        return [self.engine.ask(asked(random_seed=number)).text for number in range(count)]


def _messages(file: Path) -> Iterator[tuple[str | None, str]]:
    return load([str(file)], ReadOptions(), lambda _: None).messages()


def _pairs(texts: Sequence[str]) -> set[tuple[str, str]]:
    return {pair for text in texts for pair in pairwise(text.split())}


def likeness(
    stage: Stage, generators: Sequence[str] = ("markov", "lstm", "blend"), count: int = 100
) -> Iterator[list[str]]:
    parts = sorted(stage.training, key=lambda who: -sum(map(len, stage.training[who])))[:_PARTS]
    classifier = Classifier({who: stage.training[who] for who in parts})
    yield [
        "Speaker named: real held-out lines",
        f"{classifier.accuracy({who: stage.held_out[who] for who in parts}):.0%}",
    ]
    for generator in generators:
        said = {who: stage.say(f"play/{speaker_key(who)}", count, generator) for who in parts}
        yield [f"Speaker named: `{generator}`", f"{classifier.accuracy(said):.0%}"]


def lasting(stage: Stage) -> Iterator[list[str]]:
    parts = sorted(stage.training, key=lambda who: abs(len(stage.training[who]) - 150))[:3]
    shares = (len(set(stage.say(f"play/{speaker_key(who)}"))) / _LINES for who in parts)
    job = f"Distinct in {_LINES} replies, from three speakers of about 150 lines"
    yield [job, ", ".join(f"{share:.0%}" for share in shares)]


def mixing(stage: Stage) -> Iterator[list[str]]:
    big = _pairs(stage.sherlock)
    for voice, own in (("small", stage.small), ("romeo", stage.training["ROMEO"])):
        small, sizes = _pairs(own), sum(map(len, stage.sherlock)) / sum(map(len, own))
        said = [_pairs([text]) for text in stage.say(f"{voice}+sherlock")]
        both = mean(bool(pairs & (small - big) and pairs & (big - small)) for pairs in said)
        yield [f"Both voices heard: `{voice}+sherlock`, {sizes:.0f} to 1", f"{both:.0%}"]


def report(lab: Lab) -> str:
    stage = Stage(lab.corpora)
    return table(["Measure", "Result"], [*likeness(stage), *lasting(stage), *mixing(stage)])
