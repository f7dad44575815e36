"""Looking inside a chain: one context's next tokens, or an overview of the tables."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from engine.errors import PrattleError
from engine.markov.chain import Chain
from engine.markov.rows import Row
from engine.markov.seeds import known_suffix, tokens_of
from engine.models.catalog import Catalog
from engine.text.tokens import END, START, Context, Unit

COMMONEST = "commonest"
_MARKERS = {START: "⟨start⟩", END: "⟨end⟩"}


@dataclass(frozen=True)
class Next:
    token: str
    count: int
    probability: float


@dataclass(frozen=True)
class Distribution:
    context: str
    """The suffix that was used; empty for the start of a message."""
    temperature: float
    total: int
    successors: int
    next: list[Next]
    note: str


@dataclass(frozen=True)
class TableSummary:
    order: int
    contexts: int
    commonest: list[tuple[str, int]]


@dataclass(frozen=True)
class Overview:
    tables: list[TableSummary]
    stationary: list[Next]
    transitions: list[list[float]]
    """Among the `stationary` tokens: the chance that the column's follows the row's."""
    note: str


def open_chain(catalog: Catalog, name: str | None, preferred: str | None = None) -> Chain:
    part = catalog.choose("markov", name, preferred).markov
    assert part is not None
    return Chain(catalog.store, part)


def label(unit: Unit, tokens: Context) -> str:
    """Tokens as the corpus has them, with the markers named."""
    return unit.spell([_MARKERS.get(token, token) for token in tokens])


def visible(text: str) -> str:
    """A label on one line, with the spaces at its edges shown."""
    text = re.sub(r"^ +| +$", lambda spaces: "␣" * len(spaces[0]), text)
    return re.sub(r"[\0-\x1f\x7f-\x9f]", lambda control: repr(control[0])[1:-1], text)


def bars(items: Sequence[Next], width: int = 24) -> list[str]:
    """A line for each token: its bar, chance, count and text."""
    tallest = max(item.probability for item in items)
    digits = len(f"{items[0].count:,}")
    return [
        f"{'█' * round(width * item.probability / tallest):<{width}} {item.probability:6.1%} "
        f"{item.count:{digits},}  {visible(item.token)}"
        for item in items
    ]


def heading(shown: Distribution) -> str:
    subject = f"After “{visible(shown.context)}”" if shown.context else "At the start"
    return (
        f"{subject}: {shown.successors:,} different tokens in {shown.total:,} uses, "
        f"at temperature {shown.temperature:g}"
    )


def distribution(chain: Chain, text: str, temperature: float, top: int | None) -> Distribution:
    tokens = tokens_of(chain, text)
    context = known_suffix(chain, tokens, chain.part.order)
    row = chain.state(context or (START,), chain.part.order).row
    pairs = row.items()
    ranked = zip(pairs[:top], row.probabilities(temperature), strict=False)
    note = _pruning_note(chain) if len(context) < min(len(tokens), chain.part.order) else ""
    return Distribution(
        label(chain.unit, context),
        temperature,
        sum(count for _, count in pairs),
        len(pairs),
        [Next(label(chain.unit, (token,)), count, chance) for (token, count), chance in ranked],
        note if context else "No end of that context is known, so this is how messages start.",
    )


def overview(chain: Chain, top: int) -> Overview:
    part = chain.part
    stored = chain.store.read(part.version.key(COMMONEST))
    tables = []
    for order, contexts in enumerate(part.contexts, 1):
        lines = (
            line.split(" ") for line in stored.get(str(order), b"").decode().split("\n") if line
        )
        commonest = [(label(part.unit, tuple(tokens)), int(count)) for count, *tokens in lines]
        tables.append(TableSummary(order, contexts, commonest[:top]))

    # With each end leading to a start the corpus is one closed walk, so every token is entered as
    # often as it is left. That makes its share of the corpus the exact stationary distribution.
    tokens, counts = zip(*chain.vocabulary(top), strict=True)
    stationary = [
        Next(label(part.unit, (token,)), count, count / part.tokens)
        for token, count in zip(tokens, counts, strict=True)
    ]
    rows = chain.stored_many([(START if token == END else token,) for token in tokens])
    transitions = [_shares(row, tokens, count) for row, count in zip(rows, counts, strict=True)]
    return Overview(tables, stationary, transitions, _pruning_note(chain))


def _shares(row: Row | None, tokens: Context, total: int) -> list[float]:
    if row is None:
        raise PrattleError("The model changed while it was being read. Try again.")
    counts = dict(row.items())
    return [counts.get(token, 0) / total for token in tokens]


def _pruning_note(chain: Chain) -> str:
    if chain.part.pruned_from is None:
        return ""
    return (
        f"From order {chain.part.pruned_from}, contexts whose suffix has a single successor are "
        "left out. Sampling is unchanged."
    )
