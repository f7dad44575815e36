"""A message that is to be answered, and how well a sentence does that."""

import numpy as np

from engine.answers import encoder
from engine.answers.encoder import Vectors
from engine.writing.weights import Floats

# What counts besides the encoder's own score, which a few odd sentences in thousands win by luck.
_ON_TOPIC, _LIKE_A_GOOD_ONE, _USUAL, _RARE_WORD = 0.22, 0.3, 0.2, -0.06
_GOOD_ONES, _DOUBT = (
    40,
    0.6,
)  # known replies that fit best, and how far a lesser fit tells against one
_ECHO = 0.8  # the likeness in meaning from which a reply only says the message again


class Cue:
    def __init__(self, message: str, like: str) -> None:
        """Without a message, a reply fits if it is `like` an earlier one."""
        model, self._words = encoder.load(), words_alone(message or like)
        own = model.encode([message or like])
        self._meaning = own.meaning[0]
        self._wanted = own.as_message[0] if message else own.as_reply[0]
        fits = model.known_as_replies @ self._wanted
        good = np.argpartition(-fits, _GOOD_ONES)[:_GOOD_ONES]
        self._good, self._doubts = model.known_meanings[good], _DOUBT * (fits[good] - fits.max())

    def fit(self, replies: Vectors) -> Floats:
        """A name or a rare word mostly belongs to the scene that it was said in."""
        alike = replies.meaning @ self._meaning
        fits: Floats = replies.as_reply @ self._wanted + _ON_TOPIC * alike - (alike > _ECHO)
        fits += _LIKE_A_GOOD_ONE * (replies.meaning @ self._good.T + self._doubts).max(1)
        fits += _USUAL * replies.usual + _RARE_WORD * replies.rare
        return fits

    def is_echoed_by(self, sentence: str) -> bool:
        words = words_alone(sentence)
        return words[:2] == self._words[:2] or set(words) <= set(self._words)


def words_alone(text: str) -> list[str]:
    return [word for word in encoder.words_read(text) if word not in "?!"]
