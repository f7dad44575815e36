"""Train the encoder that ships in the package, in about a quarter of an hour on one core.

python -m benchmarks.pretraining.encoder CORPORA

It learns three things at once: a line's meaning as the teacher has it, which reply follows which
message, and which sentence goes on from which.
"""

import json
import lzma
import re
import zipfile
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import pairwise
from pathlib import Path
from random import Random

import torch
import typer
from torch import Tensor, nn
from torch.nn import functional

from engine.answers.encoder import LONGEST, UNLISTED, WEIGHTS, Rows, words_read
from engine.writing.weights import pack
from training.corpus.prose import sentences

TEACHER = "sentence-transformers/all-MiniLM-L6-v2"
EXCHANGES = Path(__file__).with_name("exchanges.txt")
WORDS, WIDTH, PHRASES, HIDDEN, SIZE = 22_000, 128, 384, 512, 128
HEARD, WRITTEN, CONTINUED = 256, 160, 160  # pairs of each kind in a batch
RATE, SHARPNESS = 3e-3, 12
_TAUGHT = 260_000  # lines whose meaning the teacher gives
_ALIKE, _BORROWED = 0.78, 40  # how near a heard line must be to a written one, and how many count
_SPEECH = re.compile(r'["“]([^"“”]+)["”]')
Pair = tuple[str, str]


def _conversations(corpora: Path) -> Iterator[Sequence[str]]:
    with lzma.open(corpora / "dialogues.jsonl.xz") as lines:
        yield from (json.loads(line)["turns"] for line in lines)
    with zipfile.ZipFile(corpora / "novels.zip") as novels:
        for name in novels.namelist():
            text = novels.read(name).decode(errors="ignore").replace("\r", "")
            paragraphs = text.split("\n\n" if text.count("\n\n") > 500 else "\n")
            yield [" ".join(_SPEECH.findall(" ".join(each.split()))) for each in paragraphs]


def heard_pairs(corpora: Path) -> tuple[list[Pair], list[Pair]]:
    """The end of a turn with the start of the next, and that start with its next sentence.

    What is very common is kept only thrice.
    """
    answered, continued = Counter[Pair](), Counter[Pair]()
    for turns in _conversations(corpora):
        for before, after in pairwise([list(sentences([turn])) for turn in turns]):
            if before and after:
                message = " ".join(before[-2:] if len(before[-1]) < 20 else before[-1:])
                if len(words_read(message)) < LONGEST and len(words_read(after[0])) <= 14:
                    answered[message, after[0]] += 1
            if len(after) > 1 and all(len(words_read(it)) <= 10 for it in after[:2]):
                continued[after[0], after[1]] += 1
    return tuple(
        [pair for pair, count in pairs.items() for _ in range(min(3, count))]
        for pairs in (answered, continued)
    )


def written_exchanges() -> list[tuple[list[str], list[str]]]:
    """Kinds of message, each with replies that suit them all."""
    blocks = [block.splitlines() for block in EXCHANGES.read_text("utf-8").strip().split("\n\n")]
    sides = (([it[2:] for it in block if it[0] == sign] for sign in "><") for block in blocks)
    return [(messages, replies) for messages, replies in sides if messages and replies]


@cache
def _teacher():
    from transformers import AutoModel, AutoTokenizer

    return AutoTokenizer.from_pretrained(TEACHER), AutoModel.from_pretrained(TEACHER).bfloat16()


@torch.inference_mode()
def meanings(lines: Sequence[str]) -> Tensor:
    tokenizer, model = _teacher()
    pieces = tokenizer(list(lines))["input_ids"]
    sizes, vectors = torch.tensor(list(map(len, pieces))), torch.empty(len(lines), 384)
    for size in sizes.unique():  # so that a batch needs no padding
        for batch in (sizes == size).nonzero()[:, 0].split(256):
            ids = torch.tensor([pieces[number] for number in batch])
            vectors[batch] = model(ids).last_hidden_state.float().mean(1)
    return functional.normalize(vectors)


class Network(nn.Module):
    """`engine/answers/encoder.py` is the same network."""

    def __init__(self, words: Tensor) -> None:
        super().__init__()
        self.words = nn.Embedding.from_pretrained(words, freeze=False)
        self.phrases, self.hidden = (
            nn.Linear(3 * WIDTH, PHRASES),
            nn.Linear(WIDTH + PHRASES, HIDDEN),
        )
        self.heads, self.drop = nn.Linear(WIDTH + HIDDEN, 4 * SIZE), nn.Dropout(0.1)

    @torch.autocast("cpu", torch.bfloat16)
    def forward(self, rows: Tensor) -> Tensor:
        """[lines, words], padded with 0 -> [lines, 4, size], in the order of `Vectors`."""
        line, place = rows.nonzero().T
        padded = functional.pad(rows, (1, 1))
        windows = self.words(padded[line[:, None], place[:, None] + torch.arange(3)])
        sums = torch.zeros(len(rows), WIDTH).index_add(0, line, windows[:, 1])
        sums = sums / (rows > 0).sum(1, keepdim=True).sqrt()
        phrases = self.phrases(windows.flatten(1)).float().relu()
        most = torch.segment_reduce(phrases, "max", lengths=(rows > 0).sum(1))
        hidden = self.drop(self.hidden(self.drop(torch.cat([sums, most], 1))).relu())
        vectors = self.heads(torch.cat([sums, hidden], 1)).float().view(len(rows), 4, SIZE)
        return functional.normalize(vectors, dim=2)


@dataclass(frozen=True)
class Lessons:
    words: list[str]
    start: Tensor  # [rows, width]: each word's meaning by itself
    rows: Tensor  # [lines, words]
    taught: Tensor  # [lines, size]: zero where the teacher was not asked
    heard: Tensor  # [pairs, 2]: numbers of lines
    continued: Tensor  # likewise
    written: list[list[list[int]]]  # for each kind: its messages, and its replies


def teach(lines: Sequence[str], words: Sequence[str]) -> tuple[Tensor, Tensor]:
    """The meanings of the lines, and of each word by itself, in fewer dimensions."""
    full, alone = meanings(lines), meanings(words)
    axes = torch.pca_lowrank(full[::10], SIZE, niter=4)[2]
    return functional.normalize((full - full.mean(0)) @ axes), 2 * (alone - alone.mean(0)) @ axes


def _padded(words: Sequence[str], lines: Iterable[str]) -> Tensor:
    rows = Rows(words)
    return torch.tensor([(rows.of(it) + [0] * LONGEST)[:LONGEST] for it in lines], dtype=torch.int)


def _widened(own: list[int], pool: Tensor, taught: Tensor, asks: Tensor) -> list[int]:
    """Written lines, with as much weight again for heard ones that say the same."""
    pool = pool[asks[pool] == (asks[own].float().mean() > 0.3)]  # questions, or else statements
    nearest = (taught[pool] @ taught[own].T).max(1).values.topk(_BORROWED)
    borrowed = pool[nearest.indices[nearest.values > _ALIKE]].tolist()
    return own * max(1, len(borrowed) // len(own)) + borrowed


def prepare(corpora: Path) -> Lessons:
    (heard, continued), written = heard_pairs(corpora), written_exchanges()
    Random(0).shuffle(heard)
    own_lines = [*dict.fromkeys(line for sides in written for side in sides for line in side)]
    lines = list(dict.fromkeys(own_lines + [line for pair in heard for line in pair]))
    counts = Counter(word for line in lines for word in words_read(line))
    words = [word for word, _ in counts.most_common(WORDS)]
    lines = list(dict.fromkeys(lines + [line for pair in continued for line in pair]))
    taught = torch.zeros(len(lines), SIZE)
    taught[:_TAUGHT], start = teach(lines[:_TAUGHT], words)
    rows, numbers = _padded(words, lines), {line: number for number, line in enumerate(lines)}

    def numbered(groups: Iterable[Iterable[str]]) -> list[list[int]]:
        return [[numbers[line] for line in group] for group in groups]

    asks, sizes = torch.tensor([line.endswith("?") for line in lines]), (rows > 0).sum(1)
    taught_lines = torch.arange(len(own_lines), _TAUGHT)
    pools = [taught_lines[sizes[taught_lines] <= most] for most in (12, 7)]  # messages, replies
    return Lessons(
        words,
        torch.cat([0.04 * torch.randn(1 + UNLISTED, WIDTH), start]),
        rows,
        taught,
        torch.tensor(numbered(heard)),
        torch.tensor(numbered(continued)),
        [
            [
                _widened(own, pool, taught, asks)
                for own, pool in zip(numbered(it), pools, strict=True)
            ]
            for it in written
        ],
    )


def _missed(before: Tensor, after: Tensor) -> Tensor:
    """The loss of telling which of a batch's lines go together."""
    fits = SHARPNESS * before @ after.T
    own = torch.arange(len(fits))
    return (functional.cross_entropy(fits, own) + functional.cross_entropy(fits.T, own)) / 2


def fit(lessons: Lessons, steps: int) -> bytes:
    network, random = Network(lessons.start.clone()), Random(0)
    optimiser = torch.optim.AdamW(network.parameters(), weight_decay=0.05, fused=True)
    recent = torch.zeros(3)
    for step in range(steps):
        optimiser.param_groups[0]["lr"] = RATE * min((step + 1) / 100, 1 - step / steps)
        written = [list(map(random.choice, it)) for it in random.sample(lessons.written, WRITTEN)]
        heard = lessons.heard[torch.randint(len(lessons.heard), (HEARD,))]
        continued = lessons.continued[torch.randint(len(lessons.continued), (CONTINUED,))]
        lines = torch.cat([torch.tensor(written), heard, continued]).T.flatten()  # firsts, seconds
        rows = lessons.rows[lines].long()
        # Hiding words keeps it from learning the few written lines by heart.
        rows = torch.where((torch.rand(rows.shape) < 0.06) & (rows > 0), 1 + rows % UNLISTED, rows)
        meaning, as_message, as_reply, as_opening = network(rows).unbind(1)
        answers, seconds = as_reply.chunk(2)[1].split([WRITTEN + HEARD, CONTINUED])
        on_answers = _missed(as_message[: len(answers)], answers)
        on_seconds = _missed(as_opening.chunk(2)[0][len(answers) :], seconds)
        unlike = 1 - (meaning * lessons.taught[lines]).sum() / lessons.taught[lines].any(1).sum()
        (on_answers + 0.4 * on_seconds + 6 * unlike).backward()
        optimiser.step()
        optimiser.zero_grad()
        recent += torch.stack([on_answers, on_seconds, unlike]).detach()
        if step % 500 == 499:
            typer.echo(f"Step {step + 1:,}: losses {(recent / 500).numpy().round(3)}")
            recent.zero_()
    return packed(network.eval(), lessons.words)


@torch.inference_mode()
def packed(network: Network, words: Sequence[str]) -> bytes:
    replies = dict.fromkeys(reply for _, replies in written_exchanges() for reply in replies)
    known = network(_padded(words, replies).long())
    weights = {"known.meanings": known[:, 0], "known.as_replies": known[:, 2]}
    return pack(words, {k: v.numpy() for k, v in (network.state_dict() | weights).items()})


def main(corpora: Path, steps: int = 4000) -> None:
    torch.set_num_threads(1)
    torch.manual_seed(0)
    WEIGHTS.write_bytes(fit(prepare(corpora), steps))


if __name__ == "__main__":
    typer.run(main)
