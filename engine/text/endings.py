"""Where text may end: sentence ends, word ends, and quotes and brackets that close."""

import re
from typing import NamedTuple

from engine.text.tokens import CUSTOM_EMOJI, URL

_ABBREVIATIONS = (
    "Mr Mrs Ms Dr St Prof Rev Col Gen Capt Lt Sgt Jr Sr Mt Mme Messrs vs cf ca etc Inc Co"
)
_NOT_ABBREVIATED = "".join(rf"(?<!\b{word}\.)" for word in _ABBREVIATIONS.split())
_CLOSERS = "\"'”’»«“)\\]"
SENTENCE_END = re.compile(
    # The stop comes first, in one class, so that the search can skip straight to it.
    r"[.!?…。！？]"
    r"(?:(?<=[。！？])[」』）。！？]*(?![とっ」』）。！？])"
    rf"|(?<!\b[A-ZА-Я]\.)(?<!\.[a-z]\.){_NOT_ABBREVIATED}[{_CLOSERS}]*(?=\s+[^\s\da-zà-ÿа-я]|\s*\Z))"
)

_PAIRS = dict(zip("([{（［「『《【", ")]}）］」』》】", strict=True))
_DOUBLE, _SINGLE = '"“”„«»', "'‘’"
_MARK = re.compile(f"[{re.escape(''.join([*_PAIRS, *_PAIRS.values()]) + _DOUBLE + _SINGLE)}]")
_NOT_PUNCTUATION = re.compile(rf"{URL}(?<![)\"'.,])|{CUSTOM_EMOJI}|(?<!\S)[:;=]['-]?[()\[\]]+")
_BEFORE_OPENING = " \n\t\r([{-—–=*_¿¡" + _DOUBLE + _SINGLE
_LAST_WORD = re.compile(r"\s+\S*\Z")


def last_sentence_end(text: str, start: int, stop: int) -> int | None:
    """The last place in `text[start:stop]` where a sentence ends."""
    ends = [end.end() for end in SENTENCE_END.finditer(text, start) if end.end() <= stop]
    return ends[-1] if ends else None


def last_word_end(text: str, start: int, stop: int) -> int | None:
    """The last place in `text[start:stop]` where a word ends, if the text has spaces there."""
    gap = _LAST_WORD.search(text, max(start, stop - 200), stop + 1)
    return gap.start() if gap and gap.start() > start else None


def has_pairs(text: str) -> bool:
    """Whether the text has a bracket or a double quote."""
    return any(mark not in _SINGLE for mark in _MARK.findall(_NOT_PUNCTUATION.sub("", text)))


def has_marks(text: str) -> bool:
    """Whether the text could change a balance."""
    return bool(_MARK.search(text))


class Balance(NamedTuple):
    waiting: tuple[str, ...] = ()  # the closing quotes and brackets that are owed
    strays: int = 0  # those that closed nothing


def unpaired(text: str) -> int:
    """How many quotes and brackets lack their partner."""
    waiting, strays = balance(text)
    return strays + len(waiting)


def balance(text: str, before: Balance = Balance()) -> Balance:  # noqa: B008 (it is immutable)
    """Of quotes and brackets, after some more whole tokens. Smileys and apostrophes are neither."""
    if not has_marks(text):
        return before
    text = f" {_NOT_PUNCTUATION.sub('x', text)} "
    waiting, strays = list(before.waiting), before.strays
    for mark in _MARK.finditer(text):
        symbol, left, right = mark[0], text[mark.start() - 1], text[mark.end()]
        if symbol in _SINGLE and left.isalnum() and (right.isalnum() or "'" not in waiting):
            continue
        if quote := '"' if symbol in _DOUBLE else "'" if symbol in _SINGLE else "":
            # Languages disagree on which way a quote points, so its neighbours decide.
            spaced = left.isspace() and right.isspace()
            opens = left in _BEFORE_OPENING and not right.isspace()
            opens = quote not in waiting and (opens or spaced or right.isalnum())
            symbol = quote
        else:
            opens, symbol = symbol in _PAIRS, _PAIRS.get(symbol, symbol)
        if opens:
            waiting.append(symbol)
        elif symbol in waiting:
            waiting.remove(symbol)
        else:
            strays += 1
    return Balance(tuple(waiting), strays)
