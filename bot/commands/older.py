"""Messages that earlier releases posted. Their voice is in their small print, or in a `p1` id."""

from bot.cast import tagged
from bot.commands.bylines import REMOVE, Byline
from bot.commands.replies import Recipe
from bot.markup import facts_of
from engine.requests import Generator


def byline_of(content: str) -> Byline:
    """The last voice that the small print names, and the generator if there was one alone."""
    facts = facts_of(content)
    generator = next((it for it in Generator if [it] == facts[:1]), Generator.MARKOV)
    return Byline(0, generator, tagged(facts[1].rpartition(", ")[2]) if len(facts) > 2 else "")


def upgraded(button_id: str, content: str) -> str:
    """The id that the button would have today."""
    match button_id.split(":"):
        case ["p1", action, generator, model, temperature, *whole]:
            polish, voice = "1", tagged(model)
        case ["p2", action, generator, polish, temperature, *whole]:
            voice = byline_of(content).voice
        case _:
            return button_id
    numbers = [int(number, 16) for number in whole] + [0, 0, 0]  # the last three came later
    asker, length, order, given, topic, min_length, edits, answers = numbers[:8]
    if action == "del":
        return Byline(asker).button(REMOVE, "").id
    shape = float(polish), float(temperature), length, order, given, topic, min_length
    recipe = Recipe(asker, *shape, edits, bool(answers), Generator(generator), voice)
    return recipe.button(action, "").id
