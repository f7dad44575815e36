"""What buttons remember."""

from hypothesis import given
from hypothesis import strategies as st

from bot.cast import tagged
from bot.commands.replies import Recipe
from engine.requests import Generator

NAMES = [f"{'m' * 40}/{letter * 40}" for letter in "abcde"]
small = st.integers(0, 2000)


@given(st.integers(0, 2**64 - 1), small, small, st.sampled_from(Generator), st.integers(1, 999))
def test_a_recipe_for_five_long_names_fits_a_button(asker, length, given, generator, weight):
    voice = tagged("+".join(f"{name}:{weight}" for name in NAMES))
    recipe = Recipe(asker, 0.5, 4.75, length, 16, given, 9, length, given, True, generator, voice)
    button = recipe.button("again", "Again")
    assert (len(button.id) <= 100, Recipe.of(button.id)) == (True, recipe)
