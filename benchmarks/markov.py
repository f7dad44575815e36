"""The chain beside markovify and the textbook character chain."""

import gc
import sys
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path
from random import Random
from statistics import median

import markovify

from benchmarks import peers
from benchmarks.measuring import RUNS, Lab, duration, in_turn, timed
from benchmarks.pages import table
from engine.requests import Request
from engine.service import Engine
from engine.settings import Settings
from engine.stores.redis import RedisStore
from engine.text.blocklist import standing_words

_PEER = (sys.executable, "-m", "benchmarks.peers")
_WARM_UP = 40  # runs, after which nearly every step is linked, as compiling does for the peer
_BLOCKED = standing_words(Settings.model_construct())
Row = tuple[str, str, str, str]


def speaker(lab: Lab, model: str) -> Callable[..., str]:
    """One reply at a time from a new engine, unsteered, with the copy check and blocklist."""
    engine = Engine(RedisStore(lab.redis.url))

    def speak(seed: str = "", **options: object) -> str:
        options = {"polish": 0, "blocked": _BLOCKED} | options
        request = Request(generator="markov", model=model, seed=seed, **options)
        return engine.answer([request])[0].checked().text

    return speak


def _times(job: str, ours: float, theirs: float) -> Row:
    return job, duration(ours), duration(theirs), f"{theirs / ours:,.1f}×"


def _rates(job: str, ours: float, theirs: float) -> Row:
    return job, f"{ours:,.0f}", f"{theirs:,.0f}", f"{ours / theirs:,.1f}×"


def _mean(work: Callable[[], object], times: int) -> Callable[[], float]:
    return lambda: timed(lambda: [work() for _ in range(times)]) / times


def _rate(work: Callable[[], int], times: int) -> Callable[[], float]:
    def measure() -> float:
        sizes: list[int] = []
        seconds = timed(lambda: sizes.extend(work() for _ in range(times)))
        return sum(sizes) / seconds

    return measure


def _load(model: Path) -> markovify.Text:
    gc.disable()
    loaded = peers.markovify_load(model).compile(inplace=True)
    gc.freeze()  # so that neither side pays for collections that walk the peer's tables
    gc.enable()
    return loaded


def _sentences(name: str, speak: Callable[..., str], peer: markovify.Text, times: int) -> Row:
    ours = partial(speak, order=3)
    _mean(ours, 100 * _WARM_UP)()
    return _times(
        f"One sentence, copy check on, warm: {name}",
        *in_turn(_mean(ours, 300), _mean(peer.make_sentence, times)),
    )


def _words_of(file: Path, count: int) -> list[str]:
    """Drawn from the vocabulary, so most are rare."""
    return Random(0).sample(
        sorted(set(filter(str.isalpha, file.read_text("utf-8").split()))), count
    )


def sherlock(lab: Lab) -> Iterator[Row]:
    file, saved = lab.corpora / "sherlock.txt", lab.folder / "sherlock.json"

    def train() -> float:
        lab.empty()
        return lab.train(file, "sherlock").seconds

    yield _times(
        "File to stored model: Sherlock",
        *in_turn(train, lambda: lab.run(*_PEER, file, saved).seconds),
    )
    speak, peer = speaker(lab, "sherlock"), _load(saved)
    yield _sentences("Sherlock", speak, peer, 100)

    def peer_seeded(word: str) -> None:
        with suppress(markovify.text.ParamError):
            peer.make_sentence_with_start(word, strict=False)

    def cold(word: str) -> float:
        fresh = speaker(lab, "sherlock")
        fresh(length=1)  # connects and loads the fingerprints; no row but the start's is cached
        return timed(lambda: fresh(word, order=3))

    pairs = [(cold(word), timed(partial(peer_seeded, word))) for word in _words_of(file, 100)]
    yield _times("One sentence from a seed word, cold rows", *map(median, zip(*pairs, strict=True)))

    words = _rate(
        lambda: speak(order=3, allow_copies=True, fill=True, length=100_000).count(" "), 10
    )
    timed(lambda: [words() for _ in range(_WARM_UP)])
    yield _rates(
        "Words a second, no copy check, warm",
        *in_turn(words, _rate(lambda: len(peer.chain.walk()), 10_000)),
    )

    lab.train(file, "letters", "--unit", "char")
    spell, textbook = (
        speaker(lab, "letters"),
        peers.TextbookCharacters(" ".join(file.read_text("utf-8").split()), 5),
    )
    ours = _rate(
        lambda: len(spell("In th", temperature=0.5, allow_copies=True, fill=True, length=10_000)),
        30,
    )
    theirs = _rate(lambda: len(textbook.generate("In th", 10_000, 0.5)), 2)
    timed(lambda: [ours() for _ in range(_WARM_UP)])
    yield _rates("Characters a second, order 5, temperature 0.5, warm", *in_turn(ours, theirs))

    def peer_about(word: str) -> None:
        hits.append(any(word in peer.chain.walk() for _ in range(100_000)))

    hits: list[bool] = []
    held: list[bool] = []
    pairs = [
        (timed(lambda w=word: held.append(w in speak(about=w))), timed(partial(peer_about, word)))
        for word in _words_of(file, 100)
    ]
    job = f"`about`, 100 words; replies that hold theirs: {sum(held)} and {sum(hits)}"
    yield _times(job, *map(median, zip(*pairs, strict=True)))


def enwik8(lab: Lab) -> Iterator[Row]:
    saved, runs = lab.folder / "enwik8.json", []
    for _ in range(RUNS):
        lab.empty()
        ours, stored = (
            lab.train(lab.enwik8, "enwik8"),
            lab.redis.client.info("memory")["used_memory"] / 2**20,
        )
        theirs = lab.run(*_PEER, lab.enwik8, saved)
        first, their_first = (
            lab.prattle("markov", "--model", "enwik8", "--order", 3, "--polish", 0),
            lab.run(*_PEER, saved),
        )
        runs.append(
            (
                ours.seconds,
                theirs.seconds,
                first.seconds,
                their_first.seconds,
                ours.peak_mb,
                stored,
                theirs.peak_mb,
            )
        )
    *seconds, peak, stored, their_peak = map(median, zip(*runs, strict=True))
    yield _times("File to stored model: enwik8", *seconds[:2])
    together = f"{peak + stored:,.0f} MiB, of which Redis {stored:,.0f}"
    less = f"{their_peak / (peak + stored):.1f}× less"
    yield "Peak memory while training: enwik8", together, f"{their_peak:,.0f} MiB", less
    yield _times("New process to first reply: enwik8", *seconds[2:])
    speak = speaker(lab, "enwik8")
    yield _sentences("enwik8", speak, _load(saved), 4)
    about = median(timed(partial(speak, about=word)) for word in _words_of(lab.enwik8, 100))
    yield "`about`, 100 words: enwik8", duration(about), "", ""


def report(rows: Callable[[Lab], Iterator[Row]], lab: Lab) -> str:
    return table(["Job", "Prattle", "Peer", "Ratio"], rows(lab))
