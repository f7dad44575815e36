"""What models and speakers may be called."""

import re

from engine.errors import PrattleError
from engine.text.folding import fold_text
from engine.text.words import WORD

MAX_NAME = 40


def name_from(text: str) -> str:
    """The nearest thing to `text` that is a valid name."""
    return re.sub(r"[^\w.-]+", "-", text).strip("-.")[:MAX_NAME].rstrip("-.") or "model"


def check_name(name: str) -> str:
    """Names go into keys, so they hold no separator or pattern."""
    if name != name_from(name):
        raise PrattleError(
            f"A model's name is up to {MAX_NAME} letters, digits, '_', '-' and '.'. "
            f"Try {name_from(name)}."
        )
    return name


def speaker_key(name: str) -> str:
    """A speaker's name without what a key, or a voice's spelling, could not hold."""
    return "-".join(WORD.findall(fold_text(name))).replace("'", "")[:MAX_NAME].rstrip("-")
