"""The two word indexes: spellings by folded form, and lead-ins."""

from collections.abc import Iterator

import numpy as np

from engine.text.folding import fold_word
from training.markov.counting import changes, occurrences, stable_order
from training.markov.numbering import Numbered
from training.markov.rendering import Pairs, Renderer, batches, paired

_LEAD_INS, _LEAD_IN_WORDS = 4, 4


def spelling_pairs(words: Numbered, renderer: Renderer) -> Iterator[Pairs]:
    counts = occurrences(words.ids)
    renderer.expect(counts)
    first_seen: dict[str, int] = {}
    folds = map(first_seen.setdefault, map(fold_word, words.vocabulary[1:]), range(len(counts)))
    groups, tokens = stable_order(np.fromiter(folds, np.int32))
    fields = list(first_seen)
    del first_seen
    starts = np.flatnonzero(np.append(changes(groups), True))
    for first, last in batches(starts):
        batch = tokens[starts[first] : starts[last]] + 1
        rows = renderer.rows(batch, counts[batch], starts[first : last + 1] - starts[first])
        yield paired(list(map(str.encode, fields[first:last])), rows)


def lead_in_pairs(words: Numbered, renderer: Renderer) -> Iterator[Pairs]:
    """For each word, the words before a few of its uses, those near a message's start first."""
    ids = words.ids
    depths = np.arange(len(ids), dtype=np.int32)
    depths -= np.maximum.accumulate(np.where(ids, 0, depths))
    # Every use whose lead-in reaches the start is as good as any other.
    at = stable_order(depths.clip(_LEAD_IN_WORDS))[1].copy()
    tokens, came_from = stable_order(ids[at])
    firsts = np.flatnonzero(np.append(changes(tokens), True))[1:]  # without the boundary's
    kept = np.diff(firsts).clip(max=_LEAD_INS)
    starts = np.append(0, kept.cumsum())
    at = at[came_from[(firsts[:-1] - starts[:-1]).repeat(kept) + np.arange(starts[-1])]]
    sizes = depths[at].clip(max=_LEAD_IN_WORDS)
    del tokens, came_from, depths
    for first, last in batches(starts):
        uses = slice(starts[first], starts[last])
        ends = sizes[uses].cumsum()
        pieces = renderer.in_context(
            ids[(at[uses] - ends).repeat(sizes[uses]) + np.arange(ends[-1])]
        )
        lasts = ends[starts[first + 1 : last + 1] - starts[first] - 1] - 1
        fields = list(map(str.encode, words.vocabulary[first + 1 : last + 1]))
        yield paired(fields, renderer.lines(pieces, lasts, tabs=ends - 1))
