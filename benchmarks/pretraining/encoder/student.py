"""The small network that ships. It learns the teacher's vectors for many lines, and from the
conversations alone which sentence goes on from which."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import chain
from random import Random

import torch
import typer
from torch import Tensor, nn
from torch.nn import functional

from benchmarks.pretraining.encoder.talk import Talk, spoken, typed
from benchmarks.pretraining.encoder.teacher import SIZE, Teacher, misjudged, missed
from engine.answers.encoder import LONGEST, UNLISTED, Rows, words_read
from engine.writing.weights import pack

_WORDS, _WIDTH, _PHRASES, _HIDDEN = 22_000, 160, 512, 768
_MESSAGES, _SENTENCES = 80_000, 130_000  # heard lines that the teacher is asked about
_WRITTEN, _HEARD = 224, 416  # lines in a batch
_LABELLED, _CONTINUED = 128, 96  # pairs in one
_RATE = 3e-3
_WEIGHTS = torch.tensor([0.4, 1, 1, 30, 0.08, 0.02])  # of the losses, in their order in `fit`


class Network(nn.Module):
    """`engine/answers/encoder.py` is the same network."""

    def __init__(self, words: Tensor) -> None:
        super().__init__()
        self.words = nn.Embedding.from_pretrained(words, freeze=False)
        self.phrases = nn.Linear(3 * _WIDTH, _PHRASES)
        self.hidden = nn.Linear(_WIDTH + _PHRASES, _HIDDEN)
        self.heads = nn.Linear(_WIDTH + _HIDDEN, 4 * SIZE)

    @torch.autocast("cpu", torch.bfloat16)
    def forward(self, rows: Tensor) -> Tensor:
        """[lines, words], padded with 0 -> [lines, 4, size], in the order of `Vectors`."""
        line, place = rows.nonzero().T
        padded, sizes = functional.pad(rows, (1, 1)), (rows > 0).sum(1)
        windows = self.words(padded[line[:, None], place[:, None] + torch.arange(3)])
        sums = torch.zeros(len(rows), _WIDTH).index_add(0, line, windows[:, 1])
        sums = sums / sizes[:, None].sqrt()
        phrases = self.phrases(windows.flatten(1)).float().relu()
        most = torch.segment_reduce(phrases, "max", lengths=sizes)
        hidden = self.hidden(torch.cat([sums, most], 1)).relu()
        vectors = self.heads(torch.cat([sums, hidden], 1)).float().view(len(rows), 4, SIZE)
        return functional.normalize(vectors, dim=2)


@dataclass(frozen=True)
class Lessons:
    words: list[str]
    start: Tensor  # [rows, width]: each word's meaning by itself
    rows: Tensor  # [lines, words]: the written lines first
    written: int
    taught: Tensor  # [lines, 3, size]
    labelled: Tensor  # [pairs, 3]: the numbers of two lines, and whether one answers the other
    continued: Tensor  # [pairs, 2, words]


def _padded(words: Sequence[str], lines: Iterable[str]) -> Tensor:
    rows = Rows(words)
    return torch.tensor([(rows.of(it) + [0] * LONGEST)[:LONGEST] for it in lines], dtype=torch.int)


def lessons_from(teacher: Teacher, talk: Talk) -> Lessons:
    random = Random(0)
    messages, replies = (list(chain(*side)) for side in zip(*talk.written, strict=True))
    written = dict.fromkeys([*messages, *replies, *(spoken(it, random) for it in replies)])
    heard = [typed(message, random) for message, _ in talk.answered[:_MESSAGES]]
    pairs = [(m, it, it in good) for m, good, bad in talk.labelled for it in good + bad]
    heard += talk.short[:_SENTENCES] + [reply for _, reply, _ in pairs]
    lines = list(written | dict.fromkeys(heard))
    numbers = {line: number for number, line in enumerate(lines)}
    counts = Counter(word for line in chain(lines, written) for word in words_read(line))
    words = [word for word, _ in counts.most_common(_WORDS)]
    alone = functional.normalize(teacher.pooled(words))
    start = 2 * (alone - alone.mean(0)) @ torch.pca_lowrank(alone, _WIDTH, niter=4)[2]
    return Lessons(
        words,
        torch.cat([0.04 * torch.randn(1 + UNLISTED, _WIDTH), start]),
        _padded(words, lines),
        len(written),
        teacher.teach(lines),
        torch.tensor([(numbers[message], numbers[reply], it) for message, reply, it in pairs]),
        _padded(words, chain(*talk.continued)).view(-1, 2, LONGEST),
    )


def fit(lessons: Lessons, steps: int = 5000) -> bytes:
    network, recent = Network(lessons.start.clone()), torch.zeros(len(_WEIGHTS))
    optimiser = torch.optim.AdamW(network.parameters(), weight_decay=0.03, fused=True)
    for step in range(steps):
        optimiser.param_groups[0]["lr"] = _RATE * min((step + 1) / 100, 1 - step / steps)
        written = torch.randint(lessons.written, (_WRITTEN,))
        heard = torch.randint(lessons.written, len(lessons.rows), (_HEARD,))
        *labelled, answers = lessons.labelled[torch.randint(len(lessons.labelled), (_LABELLED,))].T
        lines = torch.cat([*labelled, written, heard])
        pairs = lessons.continued[torch.randint(len(lessons.continued), (_CONTINUED,))]
        rows = torch.cat([lessons.rows[lines], *pairs.unbind(1)]).long()
        # Hiding words teaches it what to make of those that are not listed.
        rows = torch.where((torch.rand(rows.shape) < 0.03) & (rows > 0), 1 + rows % UNLISTED, rows)
        own, firsts, seconds = network(rows).split([len(lines), _CONTINUED, _CONTINUED])
        taught, asking = lessons.taught[lines], slice(_LABELLED)
        on_vectors = 1 - (own[:, :3] * taught).sum(2).mean(0)
        on_fits = functional.mse_loss(*(it[asking, 1] @ it[:, 2].T for it in (own, taught)))
        on_labels = misjudged(own[asking, 1], own[_LABELLED : 2 * _LABELLED, 2], answers)
        on_seconds = missed(firsts[:, 3], seconds[:, 2].detach())
        losses = torch.cat([on_vectors, torch.stack([on_fits, on_labels, on_seconds])])
        (losses @ _WEIGHTS).backward()
        optimiser.step()
        optimiser.zero_grad()
        recent += losses.detach()
        if step % 500 == 499:
            typer.echo(f"Student, step {step + 1:,}: losses {(recent / 500).numpy().round(4)}")
            recent.zero_()
    return pack(lessons.words, {k: v.numpy() for k, v in network.state_dict().items()})
