"""A pretrained transformer, tuned to tell which reply suits which message.

It carries what the few written exchanges show over to any line, which the student could not.
"""

from collections.abc import Callable, Sequence
from random import Random

import torch
import typer
from torch import Tensor, nn
from torch.nn import functional
from transformers import AutoModel, AutoTokenizer

from benchmarks.pretraining.encoder.talk import Talk, spoken, typed

PRETRAINED = "sentence-transformers/all-MiniLM-L6-v2"
SIZE, SHARPNESS = 128, 14
_EVEN = 0.45  # the fit at which a reply is as likely to answer as not
_RATES = 1.5e-4, 1e-3  # of the transformer, and of the heads


def missed(before: Tensor, after: Tensor) -> Tensor:
    """The loss of telling which of a batch's lines go together. `after` may have some to spare."""
    fits, own = SHARPNESS * before @ after.T, torch.arange(len(before))
    return 0.7 * functional.cross_entropy(fits, own) + 0.3 * functional.cross_entropy(
        fits.T[own], own
    )


def misjudged(messages: Tensor, replies: Tensor, answers: Tensor) -> Tensor:
    """The loss of telling whether each reply answers its message."""
    fits = SHARPNESS * ((messages * replies).sum(1) - _EVEN)
    return functional.binary_cross_entropy_with_logits(fits, answers.float())


class Teacher:
    def __init__(self, talk: Talk) -> None:
        self._talk, self._tokenizer = talk, AutoTokenizer.from_pretrained(PRETRAINED)
        self._model = AutoModel.from_pretrained(PRETRAINED)
        self._model.embeddings.word_embeddings.requires_grad_(False)
        # Both heads start as the same projection, so that a fit starts as a likeness.
        axes = self._axes(self.pooled(talk.short[:4000])).T
        self._heads = nn.Linear(axes.shape[1], 2 * SIZE)
        self._heads.load_state_dict({"weight": axes.repeat(2, 1), "bias": torch.zeros(2 * SIZE)})

    def fit(self) -> None:
        """The written exchanges teach it what fits, and then the labels what only seems to."""
        self._run(520, self._on_exchanges)
        self._run(420, self._on_labels)

    def _run(self, steps: int, loss_of: Callable[[Random], Tensor]) -> None:
        groups = [{"params": part.parameters()} for part in (self._model, self._heads)]
        optimiser, random = torch.optim.AdamW(groups, fused=True), Random(0)
        for step in range(steps):
            for group, rate in zip(optimiser.param_groups, _RATES, strict=True):
                group["lr"] = rate * min((step + 1) / 20, 1 - step / steps)
            (loss := loss_of(random)).backward()
            optimiser.step()
            optimiser.zero_grad()
            if step % 50 == 0:
                typer.echo(f"Teacher, step {step}: loss {loss:.3f}")

    def _on_exchanges(self, random: Random, size: int = 128) -> Tensor:
        """With some real turns, and some real sentences that answer nothing."""
        talk = self._talk
        kinds = [kind for kind in talk.written for _ in range(1 + len(kind[0]) // 10)]
        pairs = [tuple(map(random.choice, kind)) for kind in random.sample(kinds, size)]
        pairs = [(message, spoken(reply, random)) for message, reply in pairs]
        messages, replies = zip(*pairs, *random.sample(talk.answered, size // 4), strict=True)
        lines = [*(typed(it, random) for it in messages), *replies]
        vectors = self._roles(self._pooled(lines + random.sample(talk.short, size // 2)))
        return missed(vectors[: len(messages), 0], vectors[len(messages) :, 1])

    def _on_labels(self, random: Random) -> Tensor:
        batch, replies, owners, answers = random.sample(self._talk.labelled, 48), [], [], []
        for number, (_, good, bad) in enumerate(batch):
            for group, most in (good, 2), (bad, 4):
                replies += (some := random.sample(group, min(most, len(group))))
                owners += [number] * len(some)
                answers += [group is good] * len(some)
        lines = [typed(it.message, random) for it in batch] + [spoken(it, random) for it in replies]
        vectors = self._roles(self._pooled(lines))
        loss = misjudged(vectors[owners, 0], vectors[len(batch) :, 1], torch.tensor(answers))
        return loss + 0.08 * self._on_exchanges(random, 32)

    @torch.no_grad()
    def teach(self, lines: Sequence[str]) -> Tensor:
        """[lines, 3, size]: each one's meaning, and its vectors as a message and as a reply."""
        pooled = self.pooled(lines)
        meanings = functional.normalize((pooled - pooled.mean(0)) @ self._axes(pooled[::10]))
        return torch.cat([meanings[:, None], self._roles(pooled)], 1)

    @torch.no_grad()
    def pooled(self, lines: Sequence[str]) -> Tensor:
        return self._pooled(lines)

    def _pooled(self, lines: Sequence[str]) -> Tensor:
        pieces = self._tokenizer(list(lines), truncation=True, max_length=40)["input_ids"]
        order = torch.tensor(
            list(map(len, pieces))
        ).argsort()  # so that batches need little padding
        means = []
        for batch in order.split(96):
            given = self._tokenizer.pad(
                {"input_ids": [pieces[n] for n in batch]}, return_tensors="pt"
            )
            with torch.autocast("cpu", torch.bfloat16):
                states = self._model(**given).last_hidden_state
            mask = given["attention_mask"][..., None]
            means.append((states.float() * mask).sum(1) / mask.sum(1))
        return torch.cat(means)[order.argsort()]

    def _roles(self, pooled: Tensor) -> Tensor:
        return functional.normalize(self._heads(pooled).view(-1, 2, SIZE), dim=2)

    @staticmethod
    def _axes(pooled: Tensor) -> Tensor:
        return torch.pca_lowrank(pooled, SIZE, niter=4)[2]
