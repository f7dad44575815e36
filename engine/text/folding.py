"""Spellings with the differences that people overlook taken out."""

import re
import string
import unicodedata

from engine.text.tokens import Unit

_UNSEEN = re.compile("[\u0300-\u036f\u00ad\u200b-\u200f\u2060-\u2064\ufe00-\ufe0f\ufeff]")
_STRAIGHT = dict.fromkeys("‘’ʼ", "'") | dict.fromkeys("“”„", '"')
_EDGES = string.punctuation + string.whitespace + "«»—–¿¡、。「」『』"


def fold_text(text: str) -> str:
    """Drop case, accents, invisible characters and the curl of quotes."""
    if text.isascii():
        return text.lower()
    bare = _UNSEEN.sub("", unicodedata.normalize("NFKD", text).casefold())
    for curly, straight in _STRAIGHT.items():
        bare = bare.replace(curly, straight)
    return unicodedata.normalize("NFC", bare)


def fold_word(token: str) -> str:
    """The key under which a word token is indexed: folded, and without the punctuation round it."""
    folded = fold_text(Unit.WORD.spell([token]) if "~" in token else token)
    return folded.strip(_EDGES).replace("'", "") or token
