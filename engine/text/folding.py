"""Spellings with the differences that people overlook taken out."""

import string
import unicodedata
from collections.abc import Callable
from functools import cache, partial

from engine.text.tokens import Unit

_STRAIGHT = dict.fromkeys("‘’ʼ", "'") | dict.fromkeys("“”„", '"')
_EDGES = string.punctuation + string.whitespace + "«»—–¿¡、。「」『』"
_UNSEEN = r"[\p{Default_Ignorable_Code_Point}\p{Cf}[\p{Cc}--[\s\x1c-\x1f]]]"
# Many scripts spell with marks of their own, and those stay on their own letters.
_ACCENTS = (
    r"[\p{Inherited}--\p{scx=Arabic}--\p{scx=Hiragana}]"
    r"|(?<=[\p{Latin}\p{Greek}\p{Cyrillic}\p{Han}\p{Common}]\p{M}*)\p{M}"
)


def fold_text(text: str) -> str:
    """Drop case, accents, invisible characters and the curl of quotes."""
    if text.isascii() and text.replace("\n", "").isprintable():
        return text.lower()
    bare = _without(_ACCENTS)(_without(_UNSEEN)(unicodedata.normalize("NFKD", text).casefold()))
    for curly, straight in _STRAIGHT.items():
        bare = bare.replace(curly, straight)
    return unicodedata.normalize("NFC", bare)


def fold_word(token: str) -> str:
    """The key under which a word token is indexed: folded, and without the punctuation round it."""
    folded = fold_text(Unit.WORD.spell([token]) if "~" in token else token)
    return folded.strip(_EDGES).replace("'", "") or token


@cache
def _without(pattern: str) -> Callable[[str], str]:
    import regex  # `re` knows no Unicode properties; plain ASCII never pays for the import

    # Each pattern is one character, never printable ASCII. Saying so first is 20 times faster.
    return partial(regex.compile(f"[^ -~](?<={pattern})", regex.VERSION1).sub, "")
