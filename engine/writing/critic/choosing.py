"""Which critic steers a model: that which knows its commonest words, if any does."""

from collections import Counter
from collections.abc import Iterable
from functools import cache
from pathlib import Path

from engine.text.folding import fold_text
from engine.text.tokens import END
from engine.text.words import bare
from engine.writing.critic.network import Critic
from engine.writing.weights import words_in_file

SHIPPED = Path(__file__).with_name("shipped")
COMMONEST = 300  # tokens, which are plenty to tell a language by
# In its own language, a critic lists this share of a corpus's commonest words, and this share of
# them are among its first `_BASIC` words.
_LISTED, _BASIC_SHARE, _BASIC = 0.8, 0.25, 100


def language_of(commonest: Iterable[tuple[str, int]]) -> str | None:
    """That of the shipped critic which can read a corpus with these tokens and counts."""
    counts = Counter[str]()
    for token, count in commonest:
        if token != END and (word := bare(token))[:1].isalpha():
            counts[word] += count

    def share(words: set[str]) -> float:
        return sum(counts[word] for word in words.intersection(counts)) / max(1, counts.total())

    languages = sorted(file.stem for file in SHIPPED.glob("*.safetensors"))
    best = max(languages, key=lambda language: share(listed(language, _BASIC)))
    is_read = share(listed(best, _BASIC)) > _BASIC_SHARE and share(listed(best)) > _LISTED
    return best if is_read else None


@cache
def shipped(language: str) -> Critic:
    return Critic((SHIPPED / f"{language}.safetensors").read_bytes())


@cache
def listed(language: str, most: int | None = None) -> set[str]:
    """A shipped critic's words, folded."""
    entries = words_in_file(SHIPPED / f"{language}.safetensors")
    words = entries[entries.index(" ", entries.rindex(" ~") + 1) + 1 :]
    return set(fold_text(" ".join(words.split(" ", most or -1)[:most])).split(" "))
