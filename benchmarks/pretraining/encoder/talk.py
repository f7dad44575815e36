"""What the encoder learns from: conversations, model-written exchanges and model-labelled replies.

A block of `exchanges.txt` has a line of messages, and a line of replies that suit them all.
A line of `labels.txt` has a message, replies that answer it, and replies that do not, each by its
CRC. Those replies are what earlier encoders chose among real sentences, so they are the hard cases.
"""

import json
import lzma
import re
import zipfile
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, pairwise
from pathlib import Path
from random import Random
from typing import NamedTuple
from zlib import crc32

from engine.answers.encoder import LONGEST, words_read
from training.corpus.prose import sentences

_EXCHANGES = Path(__file__).with_name("exchanges.txt")
_LABELS = Path(__file__).with_name("labels.txt")
_SPEECH = re.compile(r'["“]([^"“”]+)["”]')
_LEADS = [
    "Oh,",
    "Well,",
    "Uh,",
    "Aw,",
    "Hey,",
    "Dude,",
    "Ah,",
    "Um,",
    "Man,",
    "Gee,",
    "O,",
    "Look,",
]
_CALLS = ["dude", "man", "you guys", "sir", "my friend", "buddy", "my dear", "my lord", "okay"]
Pair = tuple[str, str]


class Labelled(NamedTuple):
    message: str
    good: list[str]
    bad: list[str]


@dataclass(frozen=True)
class Talk:
    written: list[tuple[list[str], list[str]]]  # messages and replies
    labelled: list[Labelled]
    answered: list[Pair]  # the end of a turn, and the start of the next
    continued: list[Pair]  # the start of a turn, and its next sentence
    short: list[str]  # sentences from anywhere in a turn, as a speaker's stock has them


def read(corpora: Path) -> Talk:
    answered, continued, short = Counter[Pair](), Counter[Pair](), Counter[str]()
    for turns in _conversations(corpora):
        for before, after in pairwise([list(sentences([turn])) for turn in turns]):
            if before and after:
                message = " ".join(before[-2:] if len(before[-1]) < 20 else before[-1:])
                if len(words_read(message)) < LONGEST and len(words_read(after[0])) <= 14:
                    answered[message, after[0]] += 1
            if len(after) > 1 and all(len(words_read(it)) <= 10 for it in after[:2]):
                continued[after[0], after[1]] += 1
            short.update(it for it in after if it.count(" ") < 7 and it.endswith((".", "?", "!")))
    blocks = (block.split("\n") for block in _EXCHANGES.read_text("utf-8").strip().split("\n\n"))
    written = [(messages.split(" | "), replies.split(" | ")) for messages, replies in blocks]
    heard = (Random(0).sample([*it], len(it)) for it in (answered, continued, short))
    return Talk(written, list(_labelled(chain(short, *chain(*written)))), *heard)


def _labelled(texts: Iterable[str]) -> Iterator[Labelled]:
    known = {f"{crc32(text.encode()):x}": text for text in texts}
    for line in _LABELS.read_text().splitlines():
        (message,), good, bad = (
            [known[crc] for crc in group.split() if crc in known] for group in line.split("|")
        )
        yield Labelled(message, good, bad)


def spoken(reply: str, random: Random) -> str:
    """Written replies are tidy, and a character's habits must not count against a real one."""
    chance = random.random()
    if chance < 0.2:
        first = reply[0] if re.match(r"I\b", reply) else reply[0].lower()
        return f"{random.choice(_LEADS)} {first}{reply[1:]}"
    return f"{reply[:-1]}, {random.choice(_CALLS)}{reply[-1]}" if chance < 0.32 else reply


def typed(message: str, random: Random) -> str:
    """Half of all questions come without their mark."""
    return message.rstrip("?!.") or message if random.random() < 0.4 else message


def _conversations(corpora: Path) -> Iterator[Sequence[str]]:
    with lzma.open(corpora / "dialogues.jsonl.xz") as lines:
        yield from (json.loads(line)["turns"] for line in lines)
    with zipfile.ZipFile(corpora / "novels.zip") as novels:
        for name in novels.namelist():
            text = novels.read(name).decode(errors="ignore").replace("\r", "")
            paragraphs = text.split("\n\n" if text.count("\n\n") > 500 else "\n")
            yield [" ".join(_SPEECH.findall(" ".join(each.split()))) for each in paragraphs]
