"""Words as a reader would count them, whatever their case and the punctuation round them."""

import re
from collections.abc import Iterable, Iterator

from engine.text.folding import fold_text
from engine.text.tokens import Unit

_WORD = re.compile(r"""[^\W_]+(?:'[^\W_]+)*|[^\w\s.,;:!?'"()—–-]""")


def words_in(token: str) -> list[str]:
    """A symbol is a word too, and so is a token of nothing but punctuation, such as a smiley."""
    return _WORD.findall(fold_text(token)) or token.split()


def words_of(tokens: Iterable[str]) -> Iterator[str]:
    """The words in a word chain's tokens."""
    return (word for token in tokens for word in words_in(Unit.WORD.spell([token])))
