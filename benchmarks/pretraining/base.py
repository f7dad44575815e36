"""Train the base model that ships in the package.

python -m benchmarks.pretraining.base CORPORA [--minutes M]
"""

import bz2
import re
import tempfile
import threading
import time
from pathlib import Path

import safetensors.torch
import torch
import typer

from engine.models.records import in_bits
from training.cli.terminal import bar
from training.corpus.loading import load
from training.corpus.options import ReadOptions
from training.lstm import data, hardware
from training.lstm.base import BASE
from training.lstm.fitting import Fit
from training.lstm.learner import Learner
from training.lstm.recipe import Recipe

# Users bring books and chat more often than encyclopaedias, so those are read several times.
_REPEATS = {"enwik8.xml": 1, "sherlock.txt": 4, "war-and-peace.txt": 4, "chat-lines.txt": 4}


def _training_splits(corpora: Path) -> dict[str, bytes]:
    """The sources, without any text that models are tested on."""
    pages = re.split(
        rb"(?=<page>)", bz2.decompress((corpora / "enwik8.bz2").read_bytes())[:90_000_000]
    )
    novel = (corpora / "war-and-peace.txt").read_bytes()
    return {
        "enwik8.xml": b"".join(page for page in pages[:-1] if b"Shakespeare" not in page),
        "sherlock.txt": (corpora / "sherlock.txt").read_bytes(),
        "war-and-peace.txt": novel[: len(novel) * 8 // 10],
        "chat-lines.txt": (corpora / "chat-lines.txt").read_bytes(),
    }


def main(corpora: Path, minutes: float = 50) -> None:
    trainings, validations = [], []
    with tempfile.TemporaryDirectory() as folder:
        for name, content in _training_splits(corpora).items():
            (path := Path(folder, name)).write_bytes(content)
            training, validation = data.split(load([str(path)], ReadOptions(), typer.echo).stream)
            trainings += [training] * _REPEATS[name]
            validations.append(validation[:32_768])
    text, recipe = torch.cat(trainings), Recipe()
    torch.manual_seed(0)
    learner = Learner(data.fresh_network(recipe, text), text, recipe, hardware.choose())
    fit = Fit(learner, torch.cat(validations), recipe.steps(len(text)))
    with bar("Base") as advance:
        fit.run(time.monotonic() + 60 * minutes, threading.Event(), advance)
    safetensors.torch.save_file(learner.network.weights(), BASE)
    read = learner.steps * recipe.lanes * recipe.span
    typer.echo(f"{len(text):,} bytes of text, {read:,} read; {in_bits(fit.loss):.3f} bits a byte")


if __name__ == "__main__":
    typer.run(main)
