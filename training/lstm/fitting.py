"""Training to a last step or a deadline, keeping the weights that do best on validation text."""

import copy
import math
import threading
import time

from torch import Tensor

from engine.errors import PrattleError
from engine.models.records import in_bits
from training.lstm.budget import Point
from training.lstm.learner import Learner
from training.lstm.scoring import lstm_chances, nats
from training.watching import Advance

_WARM_UP = 20  # steps
_CHECKS = 10
_PATIENCE = 3  # checks without a gain
_COOLING = 0.15  # of the steps taken so far
_CHECKING_SHARE = 0.03  # of the time, at most


class Fit:
    """Where a network's training stands."""

    def __init__(self, learner: Learner, validation: Tensor, max_steps: int) -> None:
        self.learner, self._validation, self._max_steps = learner, validation, max_steps
        self.loss = math.inf  # the best so far, in nats per byte
        self.chances = Tensor()  # of each validation byte, under the best weights
        self.curve: list[Point] = []
        self.ran_out_of_time = False
        self._began = time.monotonic()
        self._stalls = 0
        self._best: dict[str, Tensor] = {}
        self._check(math.nan)
        self.check_seconds = time.monotonic() - self._began

    def rule_out_start(self) -> None:
        """The base may have read this very text, and score best on it, yet it speaks with the
        voices of all its other sources too."""
        self.loss = math.inf

    def run(self, deadline: float, interrupted: threading.Event, advance: Advance) -> None:
        """Train until the deadline or the last step, at a rate that falls to zero there.

        When validation loss stops falling, go back to the best weights and wind down from those.
        Ends with the best weights in the network.
        """
        learner, start = self.learner, time.monotonic()
        seconds = max(deadline - self.check_seconds - start, 1e-3)
        interval = max(1 / _CHECKS, self.check_seconds / (_CHECKING_SHARE * seconds))
        next_check, cooling, recent, loss = interval, None, math.nan, 0.0
        while not interrupted.is_set():
            taken = learner.steps
            by_clock = (time.monotonic() - start) / seconds
            done, self.ran_out_of_time = max(by_clock, taken / self._max_steps), by_clock >= 1
            if cooling:
                since, level = cooling
                done = max(done, level + (1 - level) * (taken - since) / (_COOLING * since))
            if done >= 1 and taken:
                break
            loss = learner.step(min(1, (taken + 1) / _WARM_UP) * max(0.0, 1 - done))
            if not math.isfinite(loss):
                break
            recent = loss if math.isnan(recent) else 0.95 * recent + 0.05 * loss
            advance(done, f"{in_bits(recent):.2f} in training, {self._standing}")
            if next_check <= done < 1 - interval / 2 and not cooling:
                next_check = done + interval
                self._check(recent)
                if self._stalls >= _PATIENCE:
                    learner.network.load_state_dict(self._best)
                    cooling = taken + 1, done
        self._check(recent)
        diverged = not math.isfinite(loss + self.curve[-1].validation)
        if diverged and not self.loss < self.curve[0].validation:
            raise PrattleError("Training diverged before it learned anything. Run it again.")
        learner.network.load_state_dict(self._best)
        advance(1, self._standing)

    @property
    def _standing(self) -> str:
        best = self.loss if self.loss < math.inf else self.curve[0].validation
        return f"{in_bits(best):.2f} bits a byte on validation text"

    def _check(self, training_loss: float) -> None:
        network = self.learner.network
        chances = lstm_chances(network, self._validation)
        loss = nats(chances) if network.table.sum().isfinite() else math.nan
        self.curve.append(Point(time.monotonic() - self._began, training_loss, loss))
        self._stalls += 1
        if loss < self.loss:
            self.loss, self._stalls, self.chances = loss, 0, chances
            self._best.clear()  # first, since the table can be large
            self._best.update(copy.deepcopy(network.state_dict()))
