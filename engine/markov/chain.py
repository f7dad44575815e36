"""A stored chain, read a row at a time into a graph of the states visited so far."""

from collections.abc import Sequence
from itertools import count, islice, takewhile

from engine.models import MarkovPart
from engine.rows import Row
from engine.stores import Store
from engine.tokens import END, Context

_BYTES_PER_STATE, _BYTES_PER_TOKEN, _BYTES_PER_BAND = 700, 66, 170  # measured on CPython


class State:
    """A context, with what may follow it and, once taken, the state that each step leads to."""

    __slots__ = ("bands", "context", "links", "row", "temperature", "thresholds", "tokens")

    def __init__(self, context: Context, row: Row) -> None:
        self.context, self.row = context, row
        self.tokens, self.bands = row.tokens, row.bands
        self.links: list[State | None] = [None] * len(row.tokens)
        self.temperature = -1.0  # the one that `thresholds` is for
        self.thresholds: list[float] = []

    @property
    def can_continue(self) -> bool:
        return self.tokens != [END]


class Chain:
    """One Markov part. Parts never change, so nothing cached here goes stale."""

    def __init__(self, store: Store, part: MarkovPart) -> None:
        self.store, self.part, self.unit = store, part, part.unit
        self.size = 0
        """Roughly how many bytes the cache holds."""
        self._keys = [part.version.order_key(order) for order in range(part.order + 1)]
        self._rows: dict[Context, Row] = {}
        self._states: list[dict[Context, State]] = [{} for _ in self._keys]  # by order of the walk

    def stored(self, context: Context) -> Row | None:
        """The row that the table holds for exactly this context."""
        row = self._rows.get(context)
        if row is None:
            value = self.store.get(self._keys[len(context)], self.unit.field(" ".join(context)))
            if value is None:
                return None
            row = self._rows[context] = Row(value)
            self.size += _BYTES_PER_TOKEN * len(row.tokens) + _BYTES_PER_BAND * len(row.bands)
        return row

    def stored_many(self, contexts: Sequence[Context]) -> list[Row | None]:
        """The rows of many contexts of one length, in one round trip and past the cache."""
        fields = [self.unit.field(" ".join(context)) for context in contexts]
        values = self.store.get_many(self._keys[len(contexts[0])], fields)
        return [Row(value) if value else None for value in values]

    def vocabulary(self, top: int | None = None) -> list[tuple[str, int]]:
        """Order 0: tokens with their counts, most frequent first."""
        pages = takewhile(bool, (self.store.get(self._keys[0], str(page)) for page in count()))
        return list(islice((pair for page in pages for pair in Row(page or b"").items()), top))

    def state(self, context: Context, order: int) -> State:
        """The state of a walk of this order. It borrows the row of the longest stored suffix."""
        states = self._states[order]
        if context not in states:
            rows = (self.stored(context[cut:]) for cut in range(len(context)))
            if (row := next(filter(None, rows), None)) is None:
                raise LookupError("a table lacks a token that another one names")
            states[context] = State(context, row)
            self.size += _BYTES_PER_STATE + 8 * len(row.tokens)
        return states[context]

    def follow(self, state: State, choice: int, order: int) -> State:
        """Link a state to the one that its `choice`th token leads to."""
        context = (*state.context, state.tokens[choice])[-order:]
        following = state.links[choice] = self.state(context, order)
        return following

    def forget(self) -> None:
        """Empty the cache. Links form cycles, so they are cut rather than left to the collector."""
        for states in self._states:
            for state in states.values():
                state.links.clear()
            states.clear()
        self._rows.clear()
        self.size = 0
