"""A chain's words by folded spelling, and a few ways to arrive at each of them."""

import math
from collections.abc import Callable, Sequence
from random import Random

from engine.errors import DamageError
from engine.markov.rows import Row, decoded
from engine.models import keys
from engine.models.records import MarkovPart
from engine.stores import Store
from engine.text.folding import fold_word
from engine.text.tokens import START, Unit, gap_between

_WELL_KNOWN = 5  # occurrences
_TOO_COMMON = 0.004  # the share of a corpus above which a word says nothing of the subject


class Lexicon:
    """Its entries are word tokens, whatever the chain's unit."""

    def __init__(self, store: Store, part: MarkovPart) -> None:
        self._store, self._part = store, part

    def spellings(self, words: Sequence[str]) -> list[list[tuple[str, int]]]:
        """For each word, the corpus's tokens that fold to the same, with their counts."""
        key, folded = self._part.version.key(keys.SPELLINGS), list(map(fold_word, words))
        return [Row(row).items() if row else [] for row in self._store.get_many(key, folded)]

    def most_telling(
        self, message: str, is_blocked: Callable[[str], bool], rarity: Callable[[str], float] | None
    ) -> str:
        """The word that a message is about, among those that the corpus knows.

        It is rare in the language, where `rarity` can tell, and rare but well known in the corpus.
        """
        known = [
            (sum(count for _, count in spellings), word)
            for spellings in self.spellings(Unit.WORD.tokenise(message))
            if spellings and any(map(str.isalpha, word := spellings[0][0])) and not is_blocked(word)
        ]
        limit = max(_WELL_KNOWN, _TOO_COMMON * self._part.words)

        def rank(count: int, word: str) -> tuple[float, ...]:
            if rarity is None:
                return not _WELL_KNOWN <= count <= limit, count, -len(fold_word(word))
            in_corpus = math.log(self._part.words / count) if count >= _WELL_KNOWN else 0
            return (-rarity(word) - in_corpus / 2,)

        return min(((rank(*it), fold_word(it[1])) for it in known), default=((), ""))[1]

    def lead_up_to(
        self, phrase: str, room: int, random: Random, splices: int
    ) -> tuple[str, str] | None:
        """The opening of a sentence, within `room` characters, that ends in the phrase.

        Returns it with the phrase as it stands there, or none if the first word is unknown.
        After a splice it comes by any way, and after two it is too short to be a copy.
        """
        first, *rest = Unit.WORD.tokenise(phrase)
        spellings = self.spellings([first])[0]
        if not spellings:
            return None
        tokens, counts = zip(*([s for s in spellings if first in s[0]] or spellings), strict=True)
        token = random.choices(tokens, counts)[0]
        if rest:  # punctuation after the first word would break the phrase
            token = min(tokens, key=len)
        topic = phrase if rest else Unit.WORD.spell([token]).strip()
        lead = random.choice(self._lead_ins(token))
        # A word's first lead-in is its nearest to a start, so going back through those gets there.
        while splices < 2 and lead[0] != START and len(Unit.WORD.spell(lead)) < room // 2:
            ways = self._lead_ins(lead[0])
            lead = (random.choice(ways) if splices else ways[0]) + lead
        words = [word for word in lead if word != START]
        while words and len(Unit.WORD.spell(words)) + len(topic) >= room:
            del words[0]
        before = Unit.WORD.spell(words).lstrip()
        if rest:
            return before + gap_between(before, topic) + topic, topic
        return Unit.WORD.spell([*words, token]).lstrip(), topic

    def _lead_ins(self, token: str) -> list[list[str]]:
        stored = self._store.get(self._part.version.key(keys.LEAD_INS), token)
        if stored is None:
            raise DamageError("a word has no lead-in")
        return [lead.split(" ") for lead in decoded(stored).split("\t")]
