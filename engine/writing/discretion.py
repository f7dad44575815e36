"""What one reply may say, given the private models in its voice and the words that were typed."""

from collections.abc import Sequence

from engine.models.privacy import RUN, Guard
from engine.text.tokens import Unit
from engine.text.words import bare
from engine.writing.tokens import Token, read_all

Recent = tuple[int, ...]
"""The hashes of the last few words."""


class Discretion:
    def __init__(self, guards: Sequence[Guard], typed: str, *, has_public: bool) -> None:
        """`has_public`: the voice has a public model too, whose words the guards do not know."""
        self._guards, self._has_public = guards, has_public
        self._typed = set(map(bare, Unit.WORD.tokenise(typed.strip())))

    def knows(self, token: str) -> bool:
        """A rare word is treated as unknown even when it is typed, or it would bring up the words
        that stood round it."""
        return self._is_common(bare(token))

    def allows(self, recent: Recent, token: Token) -> bool:
        if token.words and not (self._is_common(token.bare) or token.bare in self._typed):
            return False
        words = recent + token.word_hashes
        for start in range(len(words) - RUN + 1):
            for guard in self._guards:
                if guard.was_said_once(words[start : start + RUN]):
                    return False
        return True

    def may_say(self, text: str) -> bool:
        return self.safe_length(text, 0) is None

    def safe_length(self, text: str, given: int) -> int | None:
        """How much comes before the first word that may not be said, after the `given` part."""
        recent: Recent = ()
        length = len(text) - len(text.lstrip()) - 1  # the first token has no gap
        for token in read_all(text):
            if length + len(token.text) > given and not self.allows(recent, token):
                return max(0, length)
            recent, length = after(recent, token), length + len(token.text)
        return None

    def _is_common(self, word: str) -> bool:
        if self._has_public:
            return not any(guard.is_rare(word) for guard in self._guards)
        return any(word in guard.common for guard in self._guards)


def after(recent: Recent, token: Token) -> Recent:
    return (recent + token.word_hashes)[1 - RUN :]
