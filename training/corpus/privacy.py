"""Whether a text is private. When unsure it is: that costs some rare words, and one flag."""

import re
from collections import Counter
from collections.abc import Sequence

from training.corpus.cleaning import cleaned
from training.corpus.formats import stamps
from training.corpus.formats.reading import Genre, Message

_SAMPLE = 300  # messages
_TALK = 0.25  # the least share of lines that begin as a chat's do; long messages take several
_TIMED = re.compile(rf"\W{{0,2}}{stamps.DATE_AND_TIME}|.{{0,50}}\d:\d\d\b|<\S{{1,30}}> \S")
_LABELLED = re.compile(r"([^:\n\t]{1,30}?)(?:: |\t| [|>] )\S")


def is_private(genre: Genre, messages: Sequence[Message]) -> bool:
    """A chat is, and so is anything with speakers that shows no sign of being published."""
    if genre in (Genre.CHAT, Genre.SCRIPT):
        return genre is Genre.CHAT
    if any(speaker for speaker, _ in messages):
        return True
    return genre is Genre.WRITING and _is_unread_chat([text for _, text in messages[:_SAMPLE]])


def _is_unread_chat(lines: Sequence[str]) -> bool:
    """Whether text that no reader took for a chat still has one's times or names."""
    lines = list(filter(None, cleaned(lines)))
    labels = Counter(found[1] for found in map(_LABELLED.match, lines) if found)
    named = sum(count for _, count in labels.most_common(20) if count > 1)
    timed = 0 if stamps.are_verses(lines) else sum(map(bool, map(_TIMED.match, lines)))
    return max(named, timed) > _TALK * len(lines)
