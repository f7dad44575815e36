"""A guard for a private model that was not trained as one, as far as its chain's tables tell."""

from collections import Counter
from functools import cache

import numpy as np

from engine.markov.rows import Row, decoded
from engine.models import keys
from engine.models.privacy import Guard, fingerprints, word_hashes
from engine.models.records import MarkovPart
from engine.stores import Store
from engine.text.tokens import END, START, Unit
from engine.text.words import WORD, bare, words_of

_HIGHEST_ORDER = 3  # higher tables would take long to read
_LEAST_USES = 5  # since one message may say a word several times


def guard_from_tables(store: Store, part: MarkovPart) -> Guard:
    """They count uses, not messages. Any run that they could have come from is taken for secret."""
    uses = Counter[str]()
    for batch in store.scan(part.version.key(keys.SPELLINGS)):
        for token, count in (item for row in batch[1::2] for item in Row(row).items()):
            uses[bare(token)] += count
    # A run could hide from the tables behind a token that is no word.
    common = {word for word, n in uses.items() if n >= _LEAST_USES and WORD.search(word)}

    @cache
    def hashes(token: str) -> tuple[int, ...]:
        return () if token in (START, END) else word_hashes(words_of([token]))

    order, runs = min(part.exact_order, _HIGHEST_ORDER), [np.empty(0, np.uint64)]
    for batch in store.scan(part.version.order_key(order)) if part.unit is Unit.WORD else ():
        grams: list[int] = []
        for field, row in zip(batch[::2], batch[1::2], strict=True):
            context = [word for token in decoded(field).split(" ") for word in hashes(token)]
            for token in decoded(row).split(" ")[1::2]:
                grams += (*context, *hashes(token), 0)
        words = np.array(grams, np.uint64)
        gaps = np.append(0, (words == 0).cumsum())
        runs.append(fingerprints(words, order + 1)[gaps[order + 1 :] == gaps[: -order - 1]])
    return Guard.of(common, uses.keys() - common, np.concatenate(runs), order + 1)
