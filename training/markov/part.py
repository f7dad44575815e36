"""Making a Markov part: each table is written while the rest is still being counted."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator

import numpy as np

from engine.answers import stock
from engine.errors import PrattleError
from engine.models import copies, keys
from engine.models.records import Layout, MarkovPart, Speaker, Version, default_order
from engine.stores import Store
from engine.text.tokens import Unit
from training.answers.stocking import stocks_of
from training.corpus import Corpus
from training.corpus.cast import cast_of
from training.markov import counting, lexicon, rendering
from training.markov.guarding import guard_of
from training.markov.languages import language
from training.markov.numbering import Ints, Numbered, number
from training.markov.rendering import Pairs, Renderer
from training.markov.speakers import ids_by_speaker
from training.watching import Advance, Watcher

_COMMONEST_KEPT = 20
_Tables = Iterator[tuple[str, Iterable[Pairs]]]
"""Each table's name, and its batches."""


def build(
    store: Store, version: Version, corpus: Corpus, unit: Unit, order: int, watcher: Watcher
) -> MarkovPart:
    with watcher.bar("Markov") as advance:
        builder = _Builder(store, version, corpus, unit, order, advance)
        store.put_all(
            (version.key(name), pairs) for name, batches in builder.tables() for pairs in batches
        )
        advance(1, f"{builder.contexts.total():,} contexts")
    return MarkovPart(
        version=version,
        origin=corpus.origin,
        layout=corpus.layout,
        speakers=tuple(builder.speakers),
        unit=unit,
        order=order,
        tokens=builder.tokens,
        words=builder.words,
        contexts=tuple(builder.contexts.values()),
        stocks=builder.stocks,
        pruned_from=min(builder.pruned, default=None),
    )


class _Builder:
    """Makes the tables, and notes their sizes on the way."""

    def __init__(
        self,
        store: Store,
        version: Version,
        corpus: Corpus,
        unit: Unit,
        order: int,
        advance: Advance,
    ) -> None:
        self._store, self._version, self._corpus = store, version, corpus
        self._unit, self._order, self._advance = unit, order, advance
        self._cast = cast_of(corpus)
        self.tokens = self.words = self.stocks = 0
        self.contexts = Counter[int]()  # by order
        self.pruned: set[int] = set()
        self.speakers: list[Speaker] = []

    def tables(self) -> _Tables:
        """The word indexes are slow to make and quick to store, so the store catches up then."""
        self._advance(0, "splitting")
        text = number(self._corpus.data, self._unit)
        self.tokens, renderer = len(text.ids) - 1, Renderer(text.vocabulary)
        yield from self._orders(text, renderer)
        yield from self._voices(text.ids, renderer)
        self._advance((self._order + 1) / (self._order + 2), "indexing")
        if self._unit is not Unit.WORD:
            text = number(self._corpus.data, Unit.WORD)
            renderer = Renderer(text.vocabulary)
        self.words = len(text.ids) - 1
        yield keys.LEAD_INS, lexicon.lead_in_pairs(text, renderer)
        yield keys.SPELLINGS, lexicon.spelling_pairs(text, renderer)
        copies.save(self._store, self._version, text.vocabulary, text.ids)
        guard = guard_of(self._corpus, text) if self._corpus.origin.private else None
        if guard:
            guard.save(self._store, self._version)
        if self._corpus.layout is not Layout.RAW and language(text) == "en":
            stocks = stocks_of(self._corpus, self._cast, guard)
            self.stocks = len(stocks)
            yield keys.SENTENCES, stock.pairs(stocks)

    def _orders(self, text: Numbered, renderer: Renderer) -> _Tables:
        commonest: dict[int, Counter[bytes]] = defaultdict(Counter)
        for table in counting.count(text.ids, self._order):
            self._advance(table.order / (self._order + 2), f"order {table.order}")
            _check_room(self._store, table)
            self.contexts[table.order] += table.contexts
            if table.pruned:
                self.pruned.add(table.order)
            if table.contexts:
                pairs = rendering.table_pairs(table, text.ids, renderer, self._unit)
                yield keys.order(table.order), pairs
                commonest[table.order].update(_commonest(table, text.ids, renderer))
        yield keys.order(0), rendering.vocabulary_pairs(counting.occurrences(text.ids), renderer)
        for order, uses in commonest.items():
            lines = (b"%d %s" % (n, context) for context, n in uses.most_common(_COMMONEST_KEPT))
            yield keys.COMMONEST, [[b"%d" % order, b"\n".join(lines)]]

    def _voices(self, whole: Ints, renderer: Renderer) -> _Tables:
        for speaker, ids in ids_by_speaker(whole, self._cast):
            contexts = Counter[int]()
            for table in counting.count(ids, default_order(self._unit, self._order), prune=False):
                contexts[table.order] += table.contexts
                pairs = rendering.table_pairs(table, ids, renderer, self._unit)
                yield keys.order(table.order, speaker.key), pairs
            sizes = {"tokens": len(ids) - 1, "contexts": tuple(contexts.values())}
            self.speakers.append(speaker.but(**sizes))


def _check_room(store: Store, table: counting.Counted) -> None:
    """Refuse rows that cannot fit even at their smallest, before they fill the store."""
    least = table.contexts * table.order + 4 * len(table.at)
    if not store.has_room(table.contexts, least):
        raise PrattleError(
            f"The store is too full for the contexts of order {table.order}. "
            "Make room (for Redis, raise maxmemory), or lower --order."
        )


def _commonest(table: counting.Counted, ids: Ints, renderer: Renderer) -> dict[bytes, int]:
    """Contexts with their uses, kept because finding them later would scan the table."""
    totals = np.add.reduceat(table.counts, table.starts[:-1], dtype=np.int32)
    floor = np.partition(totals, kept := max(0, len(totals) - _COMMONEST_KEPT))[kept]
    top = np.flatnonzero(totals >= floor)
    top = top[np.argsort(-totals[top], kind="stable")[:_COMMONEST_KEPT]]
    names = renderer.contexts(ids, table.at[table.starts[top]], table.order).split(b"\n")
    return dict(zip(names, totals[top].tolist(), strict=True))
