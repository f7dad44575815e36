"""Choosing the short sentences from which each voice's answers open."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator

import numpy as np

from engine.answers import encoder
from engine.answers.stock import ANYONE
from engine.models.copies import LONG_MESSAGE
from engine.models.privacy import Guard
from engine.models.records import Layout
from engine.text.stream import BOUNDARY
from engine.writing.discretion import Discretion
from training.corpus import Corpus
from training.corpus.cast import Cast
from training.corpus.prose import sentences

FEWEST, MOST = 15, 5000  # sentences of one voice
_READ = 600_000  # bytes of one voice's messages, spread over all that it said
_LONGEST = 80  # bytes of a book's sentence that may hold a short one
_EVERYDAY = 400  # of the commonest words of English talk
_WORDS = rf"""(?:[^\s"“”()\[\]<>*]+ ){{0,{LONG_MESSAGE - 2}}}[^\s"“”()\[\]<>*]+?"""
# A short sentence, bare or in quotes, or else the whole of a speech before `said he.`
_SHORT = re.compile(
    rf"""^["“]?(?=[^\W\d_])({_WORDS})"""
    r"""(?:(?<![,;:—–…-])(?<![.—–-]\.)["”]?|([,?!])["”] [^"“”\n]+\.)$""",
    re.MULTILINE,
)


def stocks_of(corpus: Corpus, cast: Cast, guard: Guard | None) -> dict[str, list[str]]:
    """By each speaker's key, and for the model as a whole. A voice with too few has none."""
    ends = np.flatnonzero(np.frombuffer(corpus.data, np.uint8) == BOUNDARY[0])
    starts, is_split = np.append(0, ends[:-1] + 1), corpus.layout is Layout.SENTENCES
    said_by = cast.said_by if len(cast.said_by) else np.zeros(len(ends), np.int16)
    wanted = np.flatnonzero(ends - starts < _LONGEST) if is_split else np.arange(len(ends))

    found = []
    for place in range(len(cast.speakers) + 1):
        own = wanted[said_by[wanted] == place]
        own = own[:: 1 + (ends[own] - starts[own]).sum() // _READ]
        spans = zip(starts[own].tolist(), ends[own].tolist(), strict=True)
        messages = [corpus.data[start:end].decode() for start, end in spans]
        found.append(Counter(_short(messages if is_split else sentences(messages))))
    everyone = found[0]
    for own_sentences in found[1:]:
        everyone.update(own_sentences)
    sayable = set(_sayable(everyone, guard)) if guard else everyone.keys()
    voices = [ANYONE, *(speaker.key for speaker in cast.speakers)]
    stocks = ([it for it, _ in said.most_common() if it in sayable][:MOST] for said in found)
    return {key: stock for key, stock in zip(voices, stocks, strict=True) if len(stock) >= FEWEST}


def _short(texts: Iterable[str]) -> Iterator[str]:
    few = [text for text in texts if len(text) < _LONGEST and "\n" not in text]
    few = [text for text in few if text.count(" ") < LONG_MESSAGE - 1 or text[0] in '"“']
    return (words + stop.replace(",", ".") for words, stop in _SHORT.findall("\n".join(few)))


def _sayable(said: Counter[str], guard: Guard) -> Iterator[str]:
    """Asking by meaning would find even a secret in a few common words, which a walk seldom does.
    So a sentence that was said once is kept only if anyone might have said it."""
    discretion, everyday = Discretion([guard], "", has_public=False), encoder.commonest(_EVERYDAY)
    for sentence, count in said.items():
        is_plain = count > 1 or everyday.issuperset(encoder.words_read(sentence))
        if is_plain and discretion.may_say(sentence):
            yield sentence
