"""Size, regularisation and schedule, chosen from the amount of text and the time allowed."""

import math
from dataclasses import dataclass, replace

from engine.lstm.network import Network

_BYTES_A_SECOND = 115_000  # that one core trains on, at 256 units
_SIZES = (  # units: for up to so many core-seconds, or up to so many bytes of text
    (256, 120, 200_000),
    (320, 400, 600_000),
    (384, 1000, 1_500_000),
    (512, math.inf, math.inf),
)
_TABLES = ((25_603, 300_000), (65_521, 8_000_000), (400_009, math.inf))  # prime rows: up to bytes


@dataclass(frozen=True)
class Recipe:
    units: int = 512
    width: int = 64
    rows: int = 25_603
    spans: tuple[int, ...] = (1, 2, 3, 4)
    lanes: int = 64
    span: int = 32  # bytes that a gradient flows back through
    epochs: float = 30  # at most
    rate: float = 3e-3
    decay: float = 0.05
    table_rate: float = 0.15
    table_inertia: float = 10  # how many ordinary gradients each row starts out as having had
    ngram_drop: float = 0
    weight_drop: float = 0
    output_drop: float = 0

    def network(self) -> Network:
        return Network(self.units, self.width, self.rows, self.spans)

    def steps(self, size: int) -> int:
        return max(100, int(self.epochs * size / (self.lanes * self.span)))

    def steps_in(self, core_seconds: float, units: int) -> int:
        return int(core_seconds * _speed(units) / (self.lanes * self.span))


def choose(size: int, core_seconds: float) -> Recipe:
    """For training from scratch on `size` bytes, with so much of one core's time."""
    units = next(u for u, work, text in _SIZES if core_seconds <= work or size <= text)
    recipe = Recipe(units=units, rate=0.008 * (256 / units) ** 1.1)
    recipe = _suited(recipe, size, core_seconds)
    # Weight decay acts by the step, and a smaller text has fewer steps in which to be forgotten.
    megabytes = min(max(size / 1e6, 0.05), 4)
    return replace(
        recipe,
        decay=max(0.03, recipe.decay / megabytes**0.55),
        table_rate=recipe.table_rate * min(1, megabytes) ** 0.5,
    )


def for_base(size: int, core_seconds: float) -> Recipe:
    """For fine-tuning, which needs smaller steps and fewer of them."""
    return _suited(Recipe(rate=0.002, epochs=6), size, core_seconds)


def _suited(recipe: Recipe, size: int, core_seconds: float) -> Recipe:
    """The more often the text will be read, the more it takes to stop it being learned by heart."""
    passes = core_seconds * _speed(recipe.units) / size
    strength = min(1.3, max(0.0, math.log2(min(passes, recipe.epochs)) / 3.5))
    return replace(
        recipe,
        rows=next(rows for rows, text in _TABLES if size <= text),
        spans=(1, 2, 3, 4, 6) if size > 8e6 else recipe.spans,
        decay=0.03 + 0.15 * strength,
        table_rate=0.2 * 0.45**strength,
        table_inertia=10 * 1000 ** min(1, strength),
        ngram_drop=0.3 * strength,
        weight_drop=0.13 * strength,
        output_drop=0.2 * strength,
    )


def _speed(units: int) -> float:
    return _BYTES_A_SECOND * (256 / units) ** 2
