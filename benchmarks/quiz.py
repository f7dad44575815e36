"""python -m benchmarks.quiz MODEL SEED ROUNDS FOLDER: rounds for a blind test, and their key."""

import sys
from collections.abc import Iterator
from pathlib import Path
from random import Random

from engine.cli.terminal import open_catalog
from engine.models.catalog import Catalog
from engine.models.voices import Share
from engine.quiz import best_known, line_up
from engine.service import Engine
from engine.settings import Settings
from engine.text.blocklist import standing_words

_GAME = 5  # rounds


def rounds(catalog: Catalog, name: str, seed: int) -> Iterator[tuple[str, list[str], str]]:
    """Each line with its choices and its answer, game after game."""
    model, engine, random = catalog.get(name), Engine(catalog.store), Random(seed)
    cast = best_known([Share(model, speaker) for speaker in model.speakers])
    while True:
        earlier = []
        for _ in range(_GAME):
            choices, clue = line_up(cast, earlier, random)
            line = engine.ask(clue.but(blocked=standing_words(Settings.load())))
            earlier.append(line.voice)
            yield " ".join(line.text.split()), [it.speaker.name for it in choices], line.speaker


def main(name: str, seed: str, count: str, folder: str) -> None:
    with (
        open_catalog() as catalog,
        Path(folder, "quiz-blind.txt").open("w", encoding="utf-8") as blind,
        Path(folder, "quiz-key.txt").open("w", encoding="utf-8") as key,
    ):
        played = zip(range(1, int(count) + 1), rounds(catalog, name, int(seed)), strict=False)
        for number, (line, choices, answer) in played:
            print(f"{number}. “{line}”  [{' | '.join(choices)}]", file=blind)
            print(f"{number}. {answer}", file=key)


if __name__ == "__main__":
    main(*sys.argv[1:])
