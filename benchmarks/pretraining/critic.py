"""Train the critic that ships in the package.

python -m benchmarks.pretraining.critic CORPORA [--epochs E]
"""

import bz2
import math
import re
import tempfile
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from random import Random

import numpy as np
import safetensors.torch
import torch
import typer
from torch import Tensor, nn
from torch.nn import functional

from engine.text.folding import fold_text
from engine.text.stream import BOUNDARY
from engine.text.tokens import Unit
from engine.writing.critic.network import WEIGHTS
from engine.writing.critic.vocabulary import CLASSES, MARKS, OPENINGS, Vocabulary, split
from training.corpus.loading import load
from training.corpus.readers.reading import ReadOptions
from training.markov.numbering import Numbered, number

WORDS, WIDTH, UNITS, NEAR_UNITS = 16_000, 128, 320, 192
NEGATIVES, SPAN, LANES, RATE = 512, 48, 96, 5e-3
# Other words that nearly always have a capital are names, and share one class.
_CAPITALISED = """
i i'm i'll i've i'd mr mrs dr st god english french london england monday sunday christmas american
"""


def _messages(corpora: Path) -> list[bytes]:
    """Novels, Wikipedia and conversation; the last again as people type it in a hurry."""

    def read(file: Path) -> list[bytes]:
        return load([str(file)], ReadOptions(), lambda _: None).data.split(BOUNDARY)[:-1]

    def hurried(message: bytes) -> bytes:
        if random.random() < 0.5:
            message = message.lower().replace(b"'", b"").replace(b",", b"")
        return message.rstrip(b".!")

    with tempfile.TemporaryDirectory() as folder, bz2.open(corpora / "enwik8.bz2") as dump:
        (wiki := Path(folder, "wiki.xml")).write_bytes(dump.read(40_000_000).rpartition(b"\n")[0])
        articles = read(wiki)
    random, talk = Random(0), read(corpora / "conversations.txt.xz")
    messages = [*read(corpora / "novels.zip"), *talk, *filter(None, map(hurried, talk)), *articles]
    random.shuffle(messages)
    return messages


def _vocabulary(text: Numbered) -> Vocabulary:
    counts, in_lower_case = Counter(), Counter()
    for token, count in zip(text.vocabulary[1:], np.bincount(text.ids)[1:].tolist(), strict=True):
        word = split(token)[1]
        if re.fullmatch(r"[a-z]+(['-][a-z]+)*", folded := fold_text(word)):
            counts[folded] += count
            in_lower_case[folded] += count * word.islower()
    kept = _CAPITALISED.split()
    words = [w for w, n in counts.most_common() if w in kept or in_lower_case[w] >= 0.1 * n]
    return Vocabulary([*CLASSES, *words][:WORDS])


class Network(nn.Module):
    """`engine/writing/critic/network.py` is the same network, a step at a time."""

    def __init__(self, prior: Tensor) -> None:
        super().__init__()
        self.register_buffer("prior", prior)  # the log frequencies of the marks
        self.words = nn.Parameter(torch.randn(WORDS, WIDTH) * 0.1)
        self.biases = nn.Parameter(torch.zeros(WORDS))
        self.openings = nn.Parameter(torch.zeros(OPENINGS, WIDTH))
        self.marks = nn.Parameter(torch.zeros(MARKS, WIDTH))
        self.lstm = nn.LSTM(WIDTH, UNITS)
        self.mark_head = nn.Linear(UNITS, MARKS)
        self.mark_gates = nn.Parameter(torch.zeros(MARKS, UNITS))
        self.mark_queries = nn.Parameter(torch.zeros(MARKS, WIDTH))
        self.query = nn.Linear(UNITS, WIDTH, bias=False)
        self.near_marks = nn.Parameter(torch.zeros(MARKS, WIDTH))
        self.near1, self.near2 = nn.Linear(WIDTH, NEAR_UNITS), nn.Linear(NEAR_UNITS, WIDTH)

    @torch.autocast("cpu", torch.bfloat16)
    def forward(self, words: Tensor, openings: Tensor, marks: Tensor, noise: Tensor) -> Tensor:
        """[time, lanes] inputs -> losses on words, on marks, and on words from the last alone."""
        look_up = functional.embedding
        vectors, before = look_up(words, self.words), torch.cat([marks[:1] * 0, marks[:-2]])
        inputs = vectors[:-1] + look_up(openings[:-1], self.openings) + look_up(before, self.marks)
        hidden, _ = self.lstm(inputs.bfloat16())
        logits = self.mark_head(hidden).float() + self.prior
        on_marks = functional.cross_entropy(logits.flatten(0, 1), marks[:-1].flatten())

        mark = functional.one_hot(marks[:-1], MARKS).bfloat16()
        far = self.query(hidden * (mark @ (1 + self.mark_gates))) + mark @ self.mark_queries
        few = slice(None), slice(LANES // 4)  # the near part is small, and only follows the rest
        near = self.near2(
            self.near1(vectors[:-1][few].detach() + mark[few] @ self.near_marks).relu()
        )
        true = vectors[1:], self.biases[words[1:]]
        false = look_up(noise, self.words), self.biases[noise]
        fixed = [part[few].detach() for part in true] + [part.detach() for part in false]
        return torch.stack([_contrast(far, *true, *false), on_marks, _contrast(near, *fixed)])


def _contrast(
    query: Tensor, true: Tensor, bias: Tensor, false: Tensor, false_bias: Tensor
) -> Tensor:
    """Noise-contrastive estimation. With noise drawn by frequency, a logit is the wanted score."""
    odds = math.log(NEGATIVES)
    missed = functional.softplus(-((query.float() * true).sum(-1) + bias - odds))
    taken = functional.softplus(functional.linear(query, false, false_bias - odds))
    return (missed + taken.sum(-1, dtype=torch.float32)).mean()


def _batches(seen: Tensor) -> Iterator[Tensor]:
    """[time, lanes, 3] windows that each begin at the start of a message."""
    starts = (seen[: -SPAN - 1, 0] == 0).nonzero()[:, 0]
    while True:
        places = torch.arange(int(torch.randint(SPAN, ())), int(starts[-1]), SPAN)
        chosen = starts[torch.searchsorted(starts, places)][torch.randperm(len(places))]
        for batch in chosen.split(LANES)[:-1]:
            yield seen[batch + torch.arange(SPAN + 1)[:, None]].long()


def main(corpora: Path, epochs: float = 5) -> None:
    text = number(BOUNDARY.join([*_messages(corpora), b""]), Unit.WORD)
    vocabulary = _vocabulary(text)
    by_token = np.array([vocabulary.see(token)[:3] for token in text.vocabulary], np.int16)
    seen = torch.from_numpy(by_token[text.ids])
    words = torch.bincount(seen[:, 0].long(), minlength=WORDS).float() + 1
    marks = torch.bincount(seen[seen[:, 0] > 0, 2].long(), minlength=MARKS).float() + 1

    torch.set_num_threads(1)
    torch.set_flush_denormal(True)
    torch.manual_seed(0)
    network, steps = Network((marks / marks.sum()).log()), int(epochs * len(seen) / (SPAN * LANES))
    optimiser = torch.optim.AdamW(
        network.parameters(), betas=(0.9, 0.99), weight_decay=0.02, fused=True
    )
    recent = torch.zeros(3)
    for step, batch in zip(range(steps), _batches(seen), strict=False):
        optimiser.param_groups[0]["lr"] = RATE * min((step + 1) / 100, 1, (1 - step / steps) / 0.7)
        losses = network(*batch.unbind(-1), torch.multinomial(words / words.sum(), NEGATIVES, True))
        losses.sum().backward()
        nn.utils.clip_grad_norm_(network.parameters(), 1.0)
        optimiser.step()
        optimiser.zero_grad()
        recent += losses.detach() / 200
        if step % 200 == 199:
            typer.echo(f"Step {step + 1:,} of {steps:,}: losses {recent.numpy().round(4)}")
            recent.zero_()
    weights = {name: value.half() for name, value in network.named_parameters()}
    metadata = {"words": " ".join(vocabulary.words)}
    safetensors.torch.save_file(weights | {"prior": network.prior}, WEIGHTS, metadata)


if __name__ == "__main__":
    typer.run(main)
