"""The four corpora, each split into text to train on and sentences to hold out."""

from dataclasses import dataclass
from pathlib import Path

from training.corpus.loading import load
from training.corpus.options import ReadOptions

NAMES = {"sherlock": "Sherlock", "tolstoy": "War and Peace", "chat": "Chat", "sayings": "Sayings"}
_FILES = {"sherlock": "sherlock.txt", "tolstoy": "war-and-peace.txt", "chat": "chat-lines.txt"}
_HELD_OUT = 20  # one message in so many
_LONGEST_SAYING = 30  # words


@dataclass(frozen=True)
class Split:
    training: list[str]
    held_out: list[str]


def split(corpora: Path, name: str) -> Split:
    texts = _messages(corpora / _FILES[name]) if name in _FILES else sayings(corpora / "fortunes")
    training = [text for number, text in enumerate(texts) if number % _HELD_OUT]
    seen = set(training)
    return Split(training, [text for text in texts[::_HELD_OUT] if text not in seen])


def _messages(file: Path) -> list[str]:
    corpus = load([str(file)], ReadOptions(), lambda _: None)
    return [" ".join(text.split()) for _, text in corpus.messages()]


def sayings(folder: Path) -> list[str]:
    files = sorted(file for file in folder.iterdir() if file.is_file() and not file.suffix)
    files = [file for file in files if "art" not in file.name]
    entries = (
        entry for file in files for entry in file.read_text("utf-8", "ignore").split("\n%\n")
    )
    texts = (" ".join(entry.partition("\t-- ")[0].split()) for entry in entries)
    return [
        text for text in texts if 0 < len(text.split()) <= _LONGEST_SAYING and text.isprintable()
    ]
