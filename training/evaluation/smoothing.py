"""A chain's cross-entropy. Raw counts give unseen steps no chance, so they are smoothed here.

Each order takes a fixed discount from every count and shares it out by the order below. Under
order 0 lies a model of spelling, so a word that the corpus lacks is paid for byte by byte.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from itertools import islice

from engine.markov.chain import Chain
from engine.models.records import Layout
from engine.text.stream import BOUNDARY
from engine.text.tokens import END, START, Context
from training.corpus import Corpus

_DISCOUNT = 0.85
_SPELLING_CONTEXT = 3  # bytes
_SPELLING_SAMPLE = 50_000  # tokens
_BATCH = 2000


def bits(chain: Chain, corpus: Corpus) -> float:
    """The corpus's total cost under the chain, at the order that it is sampled with."""
    order, steps = chain.part.default_order, Counter[Context]()
    for message in corpus.data.split(BOUNDARY)[:-1]:
        tokens = (START, *chain.unit.tokenise(message.decode()), END)
        ends = range(2, len(tokens) + (corpus.layout is not Layout.RAW))
        steps.update(tokens[max(0, end - order - 1) : end] for end in ends)

    vocabulary = _Counts(dict(chain.vocabulary()))
    spelling = _Spelling(
        islice(vocabulary.counts, 0, None, len(vocabulary.counts) // _SPELLING_SAMPLE + 1)
    )
    costs: dict[Context, float] = {
        (t,): vocabulary.cost(t, spelling.cost(t)) for t in {step[-1] for step in steps}
    }
    for length in range(1, order + 1):
        following: dict[Context, set[str]] = defaultdict(set)
        for step in steps:
            if len(step) > length:
                following[step[-length - 1 : -1]].add(step[-1])
        waiting = iter(following)
        while contexts := list(islice(waiting, _BATCH)):
            for context, row in zip(contexts, chain.stored_many(contexts), strict=True):
                counts = _Counts(dict(row.items()) if row else {})
                for token in following[context]:
                    costs[*context, token] = counts.cost(token, costs[*context[1:], token])
    return sum(times * costs[step] for step, times in steps.items())


class _Counts:
    def __init__(self, counts: Mapping[str, int]) -> None:
        self.counts, self._total = counts, sum(counts.values())

    def cost(self, token: str, lower: float) -> float:
        """A token's cost in bits, given its cost one order down."""
        if not self._total:
            return lower
        spare = _DISCOUNT * len(self.counts) / self._total
        if token not in self.counts:  # kept in bits, since a long word's chance underflows
            return lower - math.log2(spare)
        return -math.log2((self.counts[token] - _DISCOUNT) / self._total + spare * 2**-lower)


class _Spelling:
    """The same smoothing over the bytes of the vocabulary, each ended by a space."""

    def __init__(self, tokens: Iterable[str]) -> None:
        seen: dict[str, Counter[str]] = defaultdict(Counter)
        for token in tokens:
            for contexts, byte in self._steps(token):
                for context in contexts:
                    seen[context][byte] += 1
        self._tables = {context: _Counts(counts) for context, counts in seen.items()}

    def cost(self, token: str) -> float:
        total = 0.0
        for contexts, byte in self._steps(token):
            cost = 8.0
            for table in filter(None, map(self._tables.get, contexts)):
                cost = table.cost(byte, cost)
            total += cost
        return total

    @staticmethod
    def _steps(token: str) -> Iterable[tuple[list[str], str]]:
        text = " " * _SPELLING_CONTEXT + token.encode().decode("latin-1") + " "
        for at in range(_SPELLING_CONTEXT, len(text)):
            yield [text[at - size : at] for size in range(_SPELLING_CONTEXT + 1)], text[at]
