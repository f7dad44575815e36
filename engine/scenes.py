"""A scene: voices take turns, and each line picks up a word of the one before."""

from collections.abc import Sequence

from engine.replies import Reply
from engine.requests import Generator, Request
from engine.text.folding import fold_word

DEFAULT_LINES = 6
_LINE = 160  # characters


def next_line(voices: Sequence[str], lines: Sequence[Reply], about: str) -> Request:
    """The request for the line after `lines`. The first is `about` a word, if one is given."""
    spent = {fold_word(line.topic) for line in lines}  # or the talk would never move on
    words = lines[-1].text.split() if lines else []
    return Request(
        generator=Generator.MARKOV,
        voice=voices[len(lines) % len(voices)],
        about="" if lines else about,
        in_reply_to=" ".join([word for word in words if fold_word(word) not in spent] or words),
        length=_LINE + len(about),
    )
