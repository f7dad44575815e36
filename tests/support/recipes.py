"""Training that is quick, and that ends after the same steps on any machine."""

from contextlib import contextmanager
from dataclasses import replace
from unittest.mock import patch

import torch

from training.lstm import recipe
from training.lstm.learner import Learner

SMALL = recipe.Recipe(units=64, width=32, rows=4001, lanes=16, rate=0.01, epochs=8)


@contextmanager
def small_networks():
    """A small new network, or 100 short steps from the base."""
    torch.manual_seed(0)
    tuning = replace(recipe.for_base(1000, 1), lanes=4, epochs=0)
    with patch.multiple(recipe, choose=lambda *_: SMALL, for_base=lambda *_: tuning):
        yield


def at_step(number, act):
    """A block inside which `act` is called once each network has taken so many steps."""
    step = Learner.step

    def stepping(learner, pace):
        if learner.steps == number:
            act()
        return step(learner, pace)

    return patch.object(Learner, "step", stepping)
