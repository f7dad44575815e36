"""What the critic's English adds to a chain's lexicon: stand-ins, and a message's subject."""

import math
from functools import cached_property
from itertools import islice

from engine.markov.chain import Chain
from engine.text.tokens import Unit
from engine.writing.critic import network
from engine.writing.critic.vocabulary import CLASSES, NAME, split

_SEARCHED, _KEPT = 2000, 24  # tokens


class English:
    def __init__(self, chain: Chain) -> None:
        self._chain, self._critic = chain, network.load()
        self._see = self._critic.vocabulary.see

    def rarity(self, token: str) -> float:
        """Roughly how surprising a word is in English at large. A name is as rare as any."""
        rank = self._see(token).word - len(CLASSES) + 1
        return math.log(rank if rank > 0 else len(self._critic.vocabulary.words))

    def is_name(self, token: str) -> bool:
        return self._see(token).word == CLASSES.index(NAME)

    def stand_ins(self, token: str, *, opens: bool) -> list[str]:
        """Names or nouns of the corpus that could be where an unknown token is.

        One that `opens` a sentence may be a name, even with no capital.
        """
        _, word, after = split(token)
        if not word or self._see(token).stops:
            return []
        fitting = self._names if word[0].isupper() else self._nouns + self._names * opens
        words = fitting or self._nouns or self._names
        tokens = [Unit.WORD.tokenise(each + after[-1:].strip("'\")]"))[0] for each in words]
        rows = self._chain.stored_many([(token,) for token in tokens]) if tokens else []
        return [token for token, row in zip(tokens, rows, strict=True) if row]

    @cached_property
    def _nouns(self) -> list[str]:
        """The words after "the" that the critic would go on from with "was"."""
        row = self._chain.stored(("the",))
        words = [t for t in (row.tokens[:200] if row else ()) if t.isalpha() and t.islower()]
        if not words:
            return []
        critic, rows = self._critic, range(len(words))
        memory = critic.read(critic.begin(["The"]), [0] * len(words), list(map(self._see, words)))
        scores = critic.score(memory, rows, [self._see("was")] * len(words))
        return [word for word, score in zip(words, scores, strict=True) if score > 0.5][:_KEPT]

    @cached_property
    def _names(self) -> list[str]:
        """Without first names and titles, which a surname would follow."""
        tokens = [token for token, _ in self._chain.vocabulary(_SEARCHED) if token.isalpha()]
        rows = ((name, self._chain.stored((name,))) for name in filter(self.is_name, tokens))
        return list(
            islice(
                (
                    name
                    for name, row in rows
                    if row and row.tokens[0].isalpha() and row.tokens[0].islower()
                ),
                _KEPT // 2,
            )
        )
