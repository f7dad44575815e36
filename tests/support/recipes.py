"""A network small enough to train in a test."""

from training.lstm import recipe

SMALL = recipe.Recipe(units=32, width=16, rows=1009, lanes=16, rate=0.01)
