"""Answering every query that looks inside a chain, rather than asking it for text."""

from collections import Counter

from engine.errors import DamageError, PrattleError
from engine.markov.chain import Chain
from engine.markov.rows import Row
from engine.markov.seeds import Seed
from engine.markov.votes import Tallies, transitions
from engine.models import keys
from engine.models.privacy import LEAST_MESSAGES
from engine.models.records import Access
from engine.models.voices import Voice
from engine.replies import Distribution, Next, Overview, Reply, TableSummary, Taught
from engine.requests import NextTokens, Query, StepsTaken, Tables, VoteFactors
from engine.stores import Store
from engine.text.contacts import first_contact
from engine.text.tokens import END, START, Context, Unit
from engine.writing.discretion import Discretion

_MARKERS = {START: "⟨start⟩", END: "⟨end⟩"}


def look_up(store: Store, voice: Voice, query: Query, discretion: Discretion | None) -> Reply:
    (share, *others), part = voice.shares, voice.models[0].markov
    assert part
    chain = Chain(store, part, speaker=share.speaker)
    match query:
        case StepsTaken():
            return Reply.about(voice, steps=tuple(transitions(chain.unit, query.text, query.given)))
        case VoteFactors(server=int(server)):
            tallies = Tallies(store, server, share.model.name)
            return Reply.about(voice, taught=_taught(chain, tallies, query.top))
        case _ if others:
            raise PrattleError("A mix has no tables of its own. Inspect one voice at a time.")
        case NextTokens():
            return Reply.about(voice, distribution=distribution(chain, query, discretion))
        case Tables():
            return Reply.about(voice, overview=overview(chain, query.top))
    raise TypeError(type(query))


def _label(unit: Unit, tokens: Context) -> str:
    """Tokens as the corpus has them, with the markers named."""
    return unit.spell([_MARKERS.get(token, token) for token in tokens])


def distribution(chain: Chain, query: NextTokens, discretion: Discretion | None) -> Distribution:
    """A member is shown no contact, and of a private model no rare word, context or step."""
    least, temperature = LEAST_MESSAGES if discretion else 1, query.temperature
    knows = discretion.knows if discretion and chain.unit is Unit.WORD else lambda _: True

    def is_shown(token: str, count: int) -> bool:
        text = chain.unit.spell([*context, token])
        is_contact = query.access is not Access.HOST and first_contact(text) is not None
        return count >= least and (token == END or knows(token)) and not is_contact

    seed = Seed(chain, query.context, chain.order, knows)
    context, tokens = seed.known, seed.tokens
    while context and _row(chain, context).items()[0][1] < least:
        context = context[1:]
    row = _row(chain, context or (START,))
    pairs = row.items()
    ranked = zip(pairs[: query.top], row.probabilities(temperature), strict=False)
    note = _pruning_note(chain) if len(context) < min(len(tokens), chain.order) else ""
    if not context:
        note = "No end of that context is known, so this is how messages start."
    return Distribution(
        _label(chain.unit, context),
        temperature,
        sum(count for _, count in pairs),
        len(pairs),
        [Next(_label(chain.unit, (t,)), n, chance) for (t, n), chance in ranked if is_shown(t, n)],
        f"{note} What was seldom said is left out.".lstrip() if discretion else note,
    )


def _row(chain: Chain, context: Context) -> Row:
    return chain.state(context, chain.order).row


def overview(chain: Chain, top: int) -> Overview:
    part, commonest = chain.part, _counted if chain.speaker else _recorded
    tables = [
        TableSummary(order, contexts, commonest(chain, order)[:top])
        for order, contexts in enumerate(chain.contexts, 1)
    ]
    # With each end leading to a start the corpus is one closed walk, so every token is entered as
    # often as it is left. That makes its share of the corpus the exact stationary distribution.
    ranked = _totals(chain, 1)[:top] if chain.speaker else chain.vocabulary(top)
    tokens, counts = zip(*((END if t == START else t, n) for t, n in ranked), strict=True)
    stationary = [
        Next(_label(part.unit, (token,)), count, count / (chain.speaker or part).tokens)
        for token, count in zip(tokens, counts, strict=True)
    ]
    rows = chain.stored_many([(START if token == END else token,) for token in tokens])
    chances = [_shares(row, tokens, count) for row, count in zip(rows, counts, strict=True)]
    return Overview(tables, stationary, chances, _pruning_note(chain))


def _recorded(chain: Chain, order: int) -> list[tuple[str, int]]:
    stored = chain.store.get(chain.part.version.key(keys.COMMONEST), str(order)) or b""
    lines = (line.split(" ") for line in stored.decode().split("\n") if line)
    return [(_label(chain.unit, tuple(tokens)), int(count)) for count, *tokens in lines]


def _counted(chain: Chain, order: int) -> list[tuple[str, int]]:
    """A speaker's tables are small enough to read through."""
    return [
        (_label(chain.unit, tuple(field.split(" "))), n) for field, n in _totals(chain, order)[:100]
    ]


def _totals(chain: Chain, order: int) -> list[tuple[str, int]]:
    """Each context, as its tokens with spaces between, and its uses; the commonest first."""
    return Counter(chain.uses(order)).most_common()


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
    if chain.part.pruned_from is None or chain.speaker:
        return ""
    return (
        f"From order {chain.part.pruned_from}, contexts whose suffix has a single successor are "
        "left out. Sampling is unchanged."
    )
