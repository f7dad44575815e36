"""Answering every query that looks inside a chain, rather than asking it for text."""

from engine.errors import DamageError
from engine.markov.chain import Chain
from engine.markov.rows import Row
from engine.markov.seeds import known_suffix, tokens_of
from engine.markov.votes import Tallies, transitions
from engine.models import keys
from engine.models.records import Model
from engine.replies import Distribution, Next, Overview, Reply, TableSummary, Taught
from engine.requests import NextTokens, Query, StepsTaken, Tables, VoteFactors
from engine.stores import Store
from engine.text.tokens import END, START, Context, Unit

_MARKERS = {START: "⟨start⟩", END: "⟨end⟩"}


def look_up(store: Store, model: Model, query: Query) -> Reply:
    assert model.markov
    chain, name = Chain(store, model.markov), model.name
    match query:
        case NextTokens():
            shown = distribution(chain, query.context, query.temperature, query.top)
            return Reply(model=name, distribution=shown)
        case Tables():
            return Reply(model=name, overview=overview(chain, query.top))
        case VoteFactors(server=int(server)):
            return Reply(model=name, taught=_taught(chain, Tallies(store, server, name), query.top))
        case StepsTaken():
            return Reply(model=name, steps=tuple(transitions(chain.unit, query.text, query.given)))
    raise TypeError(type(query))


def _label(unit: Unit, tokens: Context) -> str:
    """Tokens as the corpus has them, with the markers named."""
    return unit.spell([_MARKERS.get(token, token) for token in tokens])


def distribution(chain: Chain, text: str, temperature: float, top: int | None) -> Distribution:
    tokens = tokens_of(chain, text)
    context = known_suffix(chain, tokens, chain.part.order)
    row = chain.state(context or (START,), chain.part.order).row
    pairs = row.items()
    ranked = zip(pairs[:top], row.probabilities(temperature), strict=False)
    note = _pruning_note(chain) if len(context) < min(len(tokens), chain.part.order) else ""
    return Distribution(
        _label(chain.unit, context),
        temperature,
        sum(count for _, count in pairs),
        len(pairs),
        [Next(_label(chain.unit, (token,)), count, chance) for (token, count), chance in ranked],
        note if context else "No end of that context is known, so this is how messages start.",
    )


def overview(chain: Chain, top: int) -> Overview:
    part = chain.part
    stored = chain.store.read(part.version.key(keys.COMMONEST))
    tables = []
    for order, contexts in enumerate(part.contexts, 1):
        lines = (
            line.split(" ") for line in stored.get(str(order), b"").decode().split("\n") if line
        )
        commonest = [(_label(part.unit, tuple(tokens)), int(count)) for count, *tokens in lines]
        tables.append(TableSummary(order, contexts, commonest[:top]))

    # With each end leading to a start the corpus is one closed walk, so every token is entered as
    # often as it is left. That makes its share of the corpus the exact stationary distribution.
    tokens, counts = zip(*chain.vocabulary(top), strict=True)
    stationary = [
        Next(_label(part.unit, (token,)), count, count / part.tokens)
        for token, count in zip(tokens, counts, strict=True)
    ]
    rows = chain.stored_many([(START if token == END else token,) for token in tokens])
    chances = [_shares(row, tokens, count) for row, count in zip(rows, counts, strict=True)]
    return Overview(tables, stationary, chances, _pruning_note(chain))


def _taught(chain: Chain, tallies: Tallies, top: int) -> Taught:
    factors = tallies.factors()
    ranked = sorted(factors, key=factors.__getitem__, reverse=True)
    shown = dict.fromkeys(ranked[:top] + ranked[-top:])
    return Taught(len(factors), [(_label(chain.unit, step), factors[step]) for step in shown])


def _shares(row: Row | None, tokens: Context, total: int) -> list[float]:
    if row is None:
        raise DamageError("a row is missing")
    counts = dict(row.items())
    return [counts.get(token, 0) / total for token in tokens]


def _pruning_note(chain: Chain) -> str:
    if chain.part.pruned_from is None:
        return ""
    return (
        f"From order {chain.part.pruned_from}, contexts whose suffix has a single successor are "
        "left out. Sampling is unchanged."
    )
