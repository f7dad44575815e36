"""Making a Markov part: each table is written while the rest is still being counted."""

from collections.abc import Iterable, Iterator

import numpy as np

from engine.errors import PrattleError
from engine.models import copies, keys
from engine.models.records import MarkovPart, Speaker, Version, default_order
from engine.stores import Store
from engine.text.tokens import Unit
from training import progress
from training.cast import cast_of, ids_by_speaker
from training.corpus import Corpus
from training.markov import counting, lexicon, rendering
from training.markov.numbering import Numbered, number
from training.markov.rendering import Pairs, Renderer

_COMMONEST_KEPT = 20


def build(store: Store, version: Version, corpus: Corpus, unit: Unit, order: int) -> MarkovPart:
    contexts: list[int] = []
    pruned: list[int] = []
    speakers: list[Speaker] = []

    def tables(advance: progress.Advance) -> Iterator[tuple[str, Iterable[Pairs]]]:
        renderer = Renderer(words.vocabulary)
        yield version.key(keys.SPELLINGS), lexicon.spelling_pairs(words, renderer)
        yield version.key(keys.LEAD_INS), lexicon.lead_in_pairs(words, renderer)
        renderer = renderer if chain is words else Renderer(chain.vocabulary)
        counts = np.bincount(chain.ids[1:]).astype(np.int32)
        yield version.order_key(0), rendering.vocabulary_pairs(counts, renderer)
        for table in counting.count(chain.ids, order):
            advance((table.order + 1) / (order + 2), f"order {table.order}")
            _check_room(store, table)
            contexts.append(table.contexts)
            pruned.extend([table.order] * table.pruned)
            pairs = rendering.table_pairs(table, chain.ids, renderer, unit)
            yield version.order_key(table.order), pairs
            if table.contexts:
                yield version.key(keys.COMMONEST), [_commonest(table, chain, renderer)]
        for speaker, ids in ids_by_speaker(chain.ids, cast_of(corpus)):
            own = list(counting.count(ids, default_order(unit, order), prune=False))
            sizes = {"tokens": len(ids) - 1, "contexts": tuple(table.contexts for table in own)}
            speakers.append(speaker.model_copy(update=sizes))
            for table in own:
                pairs = rendering.table_pairs(table, ids, renderer, unit)
                yield version.order_key(table.order, speaker.key), pairs

    with progress.bar("Markov") as advance:
        advance(0, "splitting")
        words = number(corpus.data, Unit.WORD)
        chain = words if unit is Unit.WORD else number(corpus.data, unit)
        advance(1 / (order + 2), "indexing")
        copies.save(store, version, words.vocabulary, words.ids)
        store.put_all((key, pairs) for key, batches in tables(advance) for pairs in batches)
        advance(1, f"{sum(contexts):,} contexts")
    return MarkovPart(
        version=version,
        origin=corpus.origin,
        layout=corpus.layout,
        speakers=tuple(speakers),
        unit=unit,
        order=order,
        tokens=len(chain.ids) - 1,
        words=len(words.ids) - 1,
        contexts=tuple(contexts),
        pruned_from=min(pruned, default=None),
    )


def _check_room(store: Store, table: counting.Counted) -> None:
    """Refuse a table that cannot fit even at its smallest, before it fills the store."""
    least = table.contexts * table.order + 4 * len(table.at)
    if not store.has_room(table.contexts, least):
        raise PrattleError(
            f"The store is too full for the {table.contexts:,} contexts of order {table.order}. "
            "Make room (for Redis, raise maxmemory), or lower --order."
        )


def _commonest(table: counting.Counted, chain: Numbered, renderer: Renderer) -> Pairs:
    """Lines of a count and a context, kept because finding them later would scan the table."""
    totals = np.add.reduceat(table.counts, table.starts[:-1])
    floor = np.partition(totals, kept := max(0, len(totals) - _COMMONEST_KEPT))[kept]
    top = np.flatnonzero(totals >= floor)
    top = top[np.argsort(-totals[top], kind="stable")[:_COMMONEST_KEPT]]
    names = renderer.contexts(chain.ids, table.at[table.starts[top]], table.order).split(b"\n")
    lines = (b"%d %s" % line for line in zip(totals[top].tolist(), names, strict=True))
    return [b"%d" % table.order, b"\n".join(lines)]
