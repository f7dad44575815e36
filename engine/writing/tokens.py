"""A token, with all that the terms of a search ask about it."""

from functools import lru_cache
from typing import NamedTuple

from engine.models.copies import token_hash
from engine.models.privacy import word_hashes
from engine.text.endings import has_marks
from engine.text.tokens import END, Unit
from engine.text.words import bare, words_in
from engine.writing.critic.network import Critic
from engine.writing.critic.vocabulary import Seen

_UNSEEN = Seen(1, 0, 0)


class Token(NamedTuple):
    name: str  # as a chain's tables have it
    text: str  # with the gap before it
    bare: str
    words: tuple[str, ...]
    hash: int
    word_hashes: tuple[int, ...]
    has_marks: bool  # quotes or brackets
    seen: Seen


ENDING = Token(END, "", "", (), 0, (), False, Seen(0, 0, 0))


def read(name: str, critic: Critic | None) -> Token:
    text = Unit.WORD.append([name])
    words, seen = words_in(text), critic.vocabulary.see(name) if critic else _UNSEEN
    hashes = token_hash(name), word_hashes(words)
    return Token(name, text, bare(name), tuple(words), *hashes, has_marks(text), seen)


@lru_cache(maxsize=1 << 15)
def recall(name: str, critic: Critic | None) -> Token:
    """The same, remembered. So it is only for a corpus's tokens, and never for typed ones."""
    return ENDING if name == END else read(name, critic)


def read_all(text: str, critic: Critic | None = None) -> tuple[Token, ...]:
    return tuple(read(name, critic) for name in Unit.WORD.tokenise(text.strip()))
