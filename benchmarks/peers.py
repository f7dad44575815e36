"""The peers, each at its best settings."""

import sys
from collections import Counter, defaultdict
from pathlib import Path

import markovify


def markovify_train(text: Path, model: Path) -> None:
    trained = markovify.Text(text.read_text("utf-8"), state_size=3, well_formed=False)
    model.write_text(trained.to_json(), "utf-8")


def markovify_load(model: Path) -> markovify.Text:
    return markovify.Text.from_json(model.read_text("utf-8"))


class TextbookCharacters:
    """A dict of dicts, with `np.random.choice` at each step."""

    def __init__(self, text: str, order: int) -> None:
        self.order, self.table = order, defaultdict(Counter)
        looped = text + text[:order]
        for at in range(len(text)):
            self.table[looped[at : at + order]][looped[at + order]] += 1

    def generate(self, text: str, length: int, temperature: float) -> str:
        import numpy as np  # not above, where markovify's processes would pay for it

        for _ in range(length):
            row = self.table[text[-self.order :]]
            weights = np.array(list(row.values())) ** (1 / temperature)
            text += np.random.choice(list(row), p=weights / weights.sum())
        return text


if __name__ == "__main__":  # as a whole process: TEXT MODEL trains, MODEL alone speaks
    if len(files := list(map(Path, sys.argv[1:]))) == 2:
        markovify_train(*files)
    else:
        print(markovify_load(*files).make_sentence())
