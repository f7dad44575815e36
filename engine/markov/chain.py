"""A stored chain, read a row at a time into a graph of the choices met so far."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import count, islice, takewhile

from engine.cache import Cached
from engine.errors import DamageError
from engine.markov.rows import Row, decoded
from engine.markov.tables import OrderTable
from engine.models.records import MarkovPart, Speaker
from engine.stores import Store
from engine.text.tokens import END, START, Context

_MAX_RUN = 24  # tokens in one link, since a cycle can be forced for ever
_BYTES_PER_ROW, _BYTES_PER_TOKEN, _BYTES_PER_STATE, _BYTES_PER_LINK = 420, 66, 220, 110  # CPython's

Link = tuple[str, "State | None"]
"""The text of a step and of the forced steps after it, and where they lead: none is the end."""


class State:
    """A context, with what may follow it and the links that have been taken from it."""

    __slots__ = ("bands", "context", "links", "row")

    def __init__(self, context: Context, row: Row) -> None:
        self.context, self.row, self.bands = context, row, row.bands
        self.links: list[Link | None] = [None] * len(row.tokens)

    @property
    def can_continue(self) -> bool:
        return self.row.tokens != [END]


class Chain(Cached):
    """The tables of a Markov part, or of one of its speakers. They never change, so nothing cached
    here goes stale."""

    def __init__(
        self, store: Store, part: MarkovPart, room: int = 0, speaker: Speaker | None = None
    ) -> None:
        """A busy table that fits in `room` bytes is read whole."""
        self.store, self.part, self.unit, self.speaker = store, part, part.unit, speaker
        self.contexts = (speaker or part).contexts
        self.order, self._size = len(self.contexts), 0
        self._tables = [
            OrderTable(store, self.key(order), contexts, room)
            for order, contexts in enumerate(self.contexts, 1)
        ]
        self._rows: dict[Context, Row] = {}
        self._unknown: set[Context] = set()
        self._states: dict[int, dict[Context, State]] = defaultdict(dict)  # by order of the walk

    def key(self, order: int) -> str:
        return self.part.version.order_key(order, self.speaker.key if self.speaker else "")

    @property
    def size(self) -> int:
        """Roughly how many bytes the cache holds."""
        return self._size + sum(table.size for table in self._tables)

    def stored(self, context: Context) -> Row | None:
        """The row that the table holds for exactly this context."""
        row = self._rows.get(context)
        if row is None:
            value = self._tables[len(context) - 1].get(self.unit.field(" ".join(context)))
            if value is None:
                return None
            row = Row(value)
            if len(row.tokens) > 1:  # the others end up inside links
                self._rows[context] = row
                self._size += _size_of(row)
        return row

    def stored_many(self, contexts: Sequence[Context]) -> list[Row | None]:
        """The rows of many contexts of one length, in one round trip."""
        fields = [self.unit.field(" ".join(context)) for context in contexts]
        values = self._tables[len(contexts[0]) - 1].get_many(fields)
        return [Row(value) if value else None for value in values]

    def vocabulary(self, top: int | None = None) -> list[tuple[str, int]]:
        """Order 0: the whole part's tokens with their counts, most frequent first."""
        key = self.part.version.order_key(0)
        pages = takewhile(bool, (self.store.get(key, str(page)) for page in count()))
        return list(islice((pair for page in pages for pair in Row(page or b"").items()), top))

    def uses(self, order: int) -> dict[str, int]:
        """How often each context was used, by its tokens with spaces between. It reads them all."""
        return {
            self.unit.context(decoded(field)): sum(map(int, row.split(b" ")[::2]))
            for batch in self.store.scan(self.key(order))
            for field, row in zip(batch[::2], batch[1::2], strict=True)
        }

    def state(self, context: Context, order: int, row: Row | None = None) -> State:
        """The state of a walk of this order."""
        states = self._states[order]
        if context not in states:
            states[context] = state = State(context, row or self._row(context))
            self._size += _BYTES_PER_STATE + 8 * (len(state.links) + len(context))
            self._size += 0 if context in self._rows else _size_of(state.row)
        return states[context]

    def known(self, contexts: Sequence[Context], order: int) -> list[State | None]:
        """The states of those that have rows, with a round trip for each length."""
        states, unknown = self._states[order], self._unknown
        new = [c for c in dict.fromkeys(contexts) if c not in states and c not in unknown]
        for size in set(map(len, new)):
            alike = [context for context in new if len(context) == size]
            for context, row in zip(alike, self.stored_many(alike), strict=True):
                if row:
                    self.state(context, order, row)
                else:
                    unknown.add(context)
                    self._size += _BYTES_PER_STATE
        return list(map(states.get, contexts))

    def follow(self, state: State, choice: int, order: int) -> Link:
        """Make the link for a state's `choice`th token. Most steps are forced, so it runs on."""
        context, token, following = state.context, state.row.tokens[choice], None
        run: list[str] = []
        while token != END:
            run.append(token)
            row = self._row(context := (*context, token)[-order:])
            if len(row.tokens) > 1 or len(run) == _MAX_RUN:
                following = self.state(context, order, row)
                break
            token = row.tokens[0]
        text = self.unit.spell(run) if state.context == (START,) else self.unit.append(run)
        link = state.links[choice] = text, following
        self._size += _BYTES_PER_LINK + len(text)
        return link

    def _row(self, context: Context) -> Row:
        """The context's row, or that of its longest stored suffix where tables are pruned."""
        while not (row := self.stored(context)):
            if len(context) <= self.part.exact_order:
                raise DamageError("a row is missing")
            context = context[1:]
        return row

    def release(self) -> None:
        """Empty the cache. Links form cycles, so they are cut rather than left to the collector."""
        for states in self._states.values():
            for state in states.values():
                state.links.clear()
            states.clear()
        self._rows.clear()
        self._unknown.clear()
        self._size = 0
        for table in self._tables:
            table.release()


def _size_of(row: Row) -> int:
    return _BYTES_PER_ROW + _BYTES_PER_TOKEN * len(row.tokens) + sum(map(len, row.tokens))
