"""The scripted sampler beside a Python loop over `nn.LSTM` with the same weights."""

import math
import os
from functools import partial
from itertools import product

import torch

from benchmarks.measuring import Lab, in_turn, timed
from benchmarks.pages import table
from engine.lstm import archive, weights
from engine.lstm.network import HISTORY, Network, histories
from engine.models.catalog import Catalog
from engine.models.keys import ARCHIVE
from engine.requests import Request
from engine.service import Engine
from engine.stores.redis import RedisStore
from training.corpus.loading import load
from training.corpus.options import ReadOptions
from training.lstm.scoring import as_tensor, nats

_SEEDS = ["It was a", "Romeo", "", "I have never seen such a"]


@torch.inference_mode()
def textbook(network: Network, requests: list[Request], speaker: int) -> None:
    """All the requests in one batch, from which each leaves when it is done."""
    requests = sorted(requests, key=lambda request: -len(request.seed) - request.length)
    ends = [len(request.seed) + request.length for request in requests]
    given = torch.full((ends[0], len(requests)), -1)
    for lane, request in enumerate(requests):
        given[: len(request.seed), lane] = torch.tensor(list(request.seed.encode()))
    longest_seed = max(len(request.seed) for request in requests)
    temperatures = torch.tensor([[request.temperature_used] for request in requests])
    history, memory = torch.full((1, len(requests), 1), 255), None
    for step in range(ends[0]):
        if ends[-1] == step:
            lanes = len(ends := [end for end in ends if end > step])
            history, temperatures = history[:, :lanes], temperatures[:lanes]
            memory = tuple(part[:, :lanes] for part in memory)
        logits, memory = network(history, memory, speaker)
        byte = torch.multinomial((logits[0] / temperatures).softmax(1), 1)
        if step < longest_seed:
            byte = torch.where(given[step, :, None] < 0, byte, given[step, :, None])
        history = (history << 8 | byte) & (1 << 8 * HISTORY) - 1


def report(lab: Lab) -> str:
    play = lab.corpora / "tinyshakespeare.txt"
    lab.prattle("train", play, "--name", "play", "--only", "lstm", "--minutes", 0.15)
    store = RedisStore(lab.redis.url)
    engine, part = Engine(store), Catalog(store).refresh().get("play").lstm
    version, voice = part.version, f"play/{part.speakers[0].key}"
    network, _ = weights.load(store, version)
    plain = partial(Request, voice=voice, fill=True, allow_copies=True)
    one = [plain(generator="lstm", seed="It was a", length=1000)]
    many = [
        plain(generator="lstm", seed=_SEEDS[n % 4], length=150 + 20 * n, temperature=0.4 + n / 20)
        for n in range(16)
    ]

    def ours(requests: list[Request]) -> float:
        return sum(r.length for r in requests) / timed(
            lambda: [r.checked() for r in engine.answer(requests)]
        )

    def theirs(requests: list[Request], threads: int, onednn: bool) -> float:
        torch.set_num_threads(threads)
        with torch.backends.mkldnn.flags(enabled=onednn, allow_tf32=None):
            return sum(r.length for r in requests) / timed(lambda: textbook(network, requests, 1))

    ours(one)
    rows, settings = [], list(product(range(1, min(4, os.cpu_count()) + 1), (True, False)))
    for job, requests in (("One stream", one), ("16 requests at once", many)):
        best = max(settings, key=lambda setting, requests=requests: theirs(requests, *setting))
        mine, peer = in_turn(partial(ours, requests), partial(theirs, requests, *best))
        rows.append([job, f"{mine:,.0f}", f"{peer:,.0f}", f"{mine / peer:.1f}×"])
    lstm, blend = in_turn(
        partial(ours, one),
        partial(ours, [one[0].model_copy(update={"generator": one[0].generator.BLEND})]),
    )

    text = as_tensor(
        load([str(lab.corpora / "war-and-peace.txt")], ReadOptions(), len).data[-30_000:]
    )
    with archive.running():
        sampler = archive.load(store.get_blob(version.key(ARCHIVE)))
        traced = sampler(
            [text.tolist()], [1], [1.0], [False], torch.zeros(len(text), 1), False, True
        )[1]
        exact = network(
            histories(torch.cat([as_tensor(bytes(HISTORY - 1) + b"\xff"), text[:-1]])[:, None])
        )[0][:, 0]
        full, int8 = (
            nats(x.softmax(1).gather(1, text[:, None].long())) / math.log(2)
            for x in (exact, torch.cat(traced))
        )
    header = ["Characters a second, 512 units", "Prattle", "Python loop", "Ratio"]
    return (
        f"{table(header, rows)}\n\n`blend` runs at {blend / lstm:.0%} of the speed of `lstm`. "
        f"int8 costs {int8 / full - 1:.2%}: {int8:.4f} bits a byte against {full:.4f}."
    )
