"""Train the critics that ship in the package. Each takes 10 to 50 minutes on one core.

python -m benchmarks.pretraining.critic CORPORA LANGUAGE...
"""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from random import Random

import torch
import typer

from benchmarks.pretraining.critic_texts import TEXTS
from engine.text.folding import fold_text
from engine.text.stream import BOUNDARY
from engine.text.tokens import Unit
from engine.writing.critic.choosing import SHIPPED
from training.cli.terminal import bar
from training.critic import fitting, vocabulary
from training.lstm import hardware
from training.markov.numbering import Numbered, number

RECIPE = fitting.Recipe(
    words=12_500,
    classes=2_300,
    width=128,
    units=320,
    steps=7_000,
    lanes=96,
    span=48,
    negatives=384,
    rate=5e-3,
    dropout=0,
    spread=0.1,
)
RECIPES = {  # those that differ, by the amount of text
    "en": replace(RECIPE, words=16_000, classes=1_000, steps=32_000),
    **dict.fromkeys(("pt", "ru"), replace(RECIPE, steps=6_000)),
}
_HURRIED = 0.12  # of the messages


def _some_hurried(messages: Iterable[str]) -> Iterator[str]:
    """As people type in a chat."""
    random = Random(0)
    for message in messages:
        if random.random() < _HURRIED:
            message = message.rstrip(".!")
            if random.random() < 0.5:
                message = message.lower().replace(",", "")
            if random.random() < 0.3 and fold_text(message).isascii():
                message = message.replace("'", "")
        yield message


def text_of(corpora: Path, language: str) -> Numbered:
    messages = filter(None, _some_hurried(TEXTS[language](corpora)))
    return number(b"".join(message.encode() + BOUNDARY for message in messages), Unit.WORD)


def main(corpora: Path, languages: list[str]) -> None:
    torch.set_num_threads(1)
    for language in languages:
        torch.manual_seed(0)
        recipe, text = RECIPES.get(language, RECIPE), text_of(corpora, language)
        known = vocabulary.choose(text, recipe.words, recipe.classes)
        seen = vocabulary.seen_through(known, text)
        with bar(language) as advance:
            weights = fitting.fit(known, seen, recipe, hardware.choose(), advance)
        (SHIPPED / f"{language}.safetensors").write_bytes(weights)


if __name__ == "__main__":
    typer.run(main)
