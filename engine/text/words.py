"""Words as a reader would count them, whatever their case and the punctuation round them."""

import re

from engine.text.folding import fold_text

_WORD = re.compile(r"[^\W_]+(?:'[^\W_]+)*")


def words_in(token: str) -> list[str]:
    """A token with no letter or digit, such as a smiley, is a word of its own."""
    return _WORD.findall(fold_text(token)) or token.split()
