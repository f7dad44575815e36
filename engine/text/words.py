"""The one definition of a word: letters and digits, with their marks and inner apostrophes."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator

from engine.text.folding import fold_text
from engine.text.tokens import Unit

# Many scripts write vowels as marks, which `\w` takes for punctuation.
_MARKS = "".join(c for c in map(chr, range(0x300, 0x1E00)) if unicodedata.category(c)[0] == "M")
WORD = re.compile(rf"[^\W_]+(?:[{_MARKS}]+[^\W_]*|['’][^\W_]+)*")
_WORD_OR_SYMBOL = re.compile(rf"""{WORD.pattern}|[^\w\s.,;:!?'"()—–-]""")


def words_in(text: str) -> list[str]:
    """Folded. A symbol counts too, and so does nothing but punctuation, such as a smiley."""
    return _WORD_OR_SYMBOL.findall(fold_text(text)) or text.split()


def words_of(tokens: Iterable[str]) -> Iterator[str]:
    """The words in a word chain's tokens."""
    return (word for token in tokens for word in words_in(Unit.WORD.spell([token])))


def count_words(tokens: Iterable[tuple[str, int]]) -> Counter[str]:
    """From how often each of a word chain's tokens was used."""
    words = Counter[str]()
    for token, count in tokens:
        for word in words_of([token]):
            words[word] += count
    return words


def split(token: str) -> tuple[str, str, str]:
    """A token's text before its first word, from there to the end of its last, and after that."""
    text = Unit.WORD.spell([token]).strip()
    if text.isalnum():
        return "", text, ""
    if not (found := list(WORD.finditer(text))):
        return "", "", text
    start, stop = found[0].start(), found[-1].end()
    return text[:start], text[start:stop], text[stop:]


def bare(token: str) -> str:
    """A token folded, and without the punctuation round it unless it is nothing else."""
    _, word, after = split(token)
    return fold_text(word or after)
