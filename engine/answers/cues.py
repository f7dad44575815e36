"""A message that is to be answered, and how well a sentence does that."""

from engine.answers import encoder
from engine.answers.encoder import Vectors
from engine.writing.weights import Floats

_RARE_WORD = 0.03  # off the fit: a name or a rare word mostly belongs to the scene it was said in
# Left to mere fit, a scene would soon be all "Okay" and "Sure". So once it is under way, a line
# gains by each of its first few words, and by keeping to the topic.
_EACH_WORD, _FEW_WORDS, _ON_TOPIC = 0.012, 6, 0.05
_ECHO = 0.8  # the likeness in meaning from which a reply only says the message again


class Cue:
    def __init__(self, message: str, like: str, *, in_scene: bool) -> None:
        """Without a message, a reply fits if it is `like` an earlier one."""
        own, self._words = encoder.load().encode([message or like]), words_alone(message or like)
        self._meaning, self._in_scene = own.meaning[0], in_scene
        self._wanted = own.as_message[0] if message else own.as_reply[0]

    def fit(self, replies: Vectors) -> Floats:
        alike = replies.meaning @ self._meaning
        fits: Floats = replies.as_reply @ self._wanted - _RARE_WORD * replies.rare - (alike > _ECHO)
        if self._in_scene:
            fits += _EACH_WORD * replies.words.clip(max=_FEW_WORDS) + _ON_TOPIC * alike
        return fits

    def is_echoed_by(self, sentence: str) -> bool:
        words = words_alone(sentence)
        return words[:2] == self._words[:2] or set(words) <= set(self._words)


def words_alone(text: str) -> list[str]:
    return [word for word in encoder.words_read(text) if word not in "?!"]
