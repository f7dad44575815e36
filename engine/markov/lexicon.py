"""A chain's words by folded spelling, and a few ways to arrive at each of them."""

import math
from collections.abc import Callable, Sequence
from random import Random

from engine.errors import DamageError
from engine.markov.rows import Row, decoded
from engine.models import keys
from engine.models.records import MarkovPart
from engine.stores import Store
from engine.text.folding import fold_text, fold_word
from engine.text.tokens import START, Unit, gap_between
from engine.text.words import bare, split
from engine.writing.critic.vocabulary import Vocabulary, entry

_WELL_KNOWN = 5  # occurrences
_TOO_COMMON = 0.004  # the share of a corpus above which a word says nothing of the subject
_PLAIN_WORDS = 100  # of a language's commonest, which are never a subject


class Lexicon:
    """Its entries are word tokens, whatever the chain's unit."""

    def __init__(
        self, store: Store, part: MarkovPart, knows: Callable[[str], bool] = lambda _: True
    ) -> None:
        self._store, self._part, self._knows = store, part, knows

    def spellings(self, words: Sequence[str]) -> list[list[tuple[str, int]]]:
        """For each word, the corpus's tokens that it may stand for, with their counts."""
        key, folded = self._part.version.key(keys.SPELLINGS), list(map(fold_word, words))
        rows = (Row(row).items() if row else [] for row in self._store.get_many(key, folded))
        return [
            _nearest(word, [(token, count) for token, count in row if self._knows(token)])
            for word, row in zip(words, rows, strict=True)
        ]

    def most_telling(
        self, message: str, is_barred: Callable[[str], bool], language: Vocabulary | None
    ) -> str:
        """The word that a message is about, among those that the corpus knows, if any is telling.

        It is rare in the language, where that is known, and rare but well known in the corpus.
        """
        limit, ranked = max(_WELL_KNOWN, _TOO_COMMON * self._part.words), []
        for spellings in filter(None, self.spellings(Unit.WORD.tokenise(message))):
            word, count = split(spellings[0][0])[1], sum(count for _, count in spellings)
            if is_barred(word) or not any(map(str.isalpha, word)):
                continue
            in_corpus = math.log(self._part.words / count) if count >= _WELL_KNOWN else 0
            if language is None:  # there, what is both short and common is taken for grammar
                if count <= limit or len(word.encode()) > 4:
                    ranked.append((in_corpus, len(word), word))
            elif (rank := language.rank(word)) >= _PLAIN_WORDS:
                ranked.append((math.log(rank) + in_corpus / 2, len(word), word))
        return max(ranked)[2] if ranked else ""

    def lead_up_to(
        self, phrase: str, room: int, random: Random, splices: int
    ) -> tuple[str, str] | None:
        """The opening of a sentence, within `room` characters, that ends in the phrase.

        Returns it with the phrase as it stands there, or none if the first word is unknown.
        After a splice it comes by any way, and after two it is too short to be a copy.
        """
        first, *rest = Unit.WORD.tokenise(phrase)
        spellings = [s for s in self.spellings([first])[0] if rest or len(s[0]) <= room]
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


def _nearest(typed: str, spellings: list[tuple[str, int]]) -> list[tuple[str, int]]:
    """A missing accent or apostrophe is forgiven, but "I'll" is never taken for "ill"."""
    word = split(typed)[1]
    same = [(token, count) for token, count in spellings if entry(split(token)[1]) == entry(word)]
    if same or "'" not in fold_text(word):
        return same or spellings
    return [(token, count) for token, count in spellings if bare(token) == bare(typed)]
