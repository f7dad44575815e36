"""From a seed as someone typed it to a context that the chain knows."""

from collections.abc import Callable, Sequence
from functools import cached_property

from engine.markov.chain import Chain
from engine.markov.lexicon import Lexicon
from engine.text.folding import fold_text
from engine.text.tokens import END, START, Context, Unit

_SPELLINGS_TRIED = 4
_RESPELLED = {Unit.WORD: 11, Unit.CHAR: 70}  # as long as a copy can be and not yet be caught
_ENDS_TRIED = {Unit.WORD: 8, Unit.CHAR: 1}  # passing over a character would land inside a word


class Seed:
    def __init__(self, chain: Chain, text: str, order: int, knows: Callable[[str], bool]) -> None:
        """`order` is that of the walk which is to continue it."""
        self._chain, self._order, self.text = chain, order, text
        if chain.unit is Unit.WORD:  # no context holds an end, so that stands for an unknown word
            self.tokens = [t if knows(t) else END for t in Unit.WORD.tokenise(text.strip())]
        else:
            self.tokens = chain.unit.tokenise(text)

    @cached_property
    def known(self) -> Context:
        """The longest end of it that the chain could write."""
        return _known_suffix(self._chain, self.tokens, self._order, self._chain.order)

    def opening(self, *, may_end: bool) -> Context | None:
        """The context from which to continue it, or none if the chain knows nothing of it.

        Unknown words at its end are passed over. Unless `may_end`, a context after which the corpus
        always stops gives way to a shorter one, and at last to the start of a new message.
        """
        chain, order, tokens = self._chain, self._order, self.tokens
        cuts = range(1, min(len(tokens), _ENDS_TRIED[chain.unit]))
        earlier = (_known_suffix(chain, tokens[:-cut], order, chain.order) for cut in cuts)
        if not (context := self.known or next(filter(None, earlier), ())):
            return None
        if len(self.known) >= chain.part.exact_order:  # what was pruned may yet tell, further on
            context = (*tokens[-order : -len(context)], *context)
        states = (chain.state(context[cut:], order) for cut in range(len(context)))
        return next((s.context for s in states if may_end or s.can_continue), (START,))

    def respelled(self) -> str:
        """Its end as the corpus has it, if that differs. A copy must not hide behind case."""
        chain, unit = self._chain, self._chain.unit
        order = min(chain.order, chain.part.exact_order)
        known = unit.spell(_known_suffix(chain, self.tokens, _RESPELLED[unit], order))
        return "" if self.text.rstrip().endswith(known.rstrip()) else known


def familiarity(chain: Chain, text: str) -> tuple[bool, int]:
    """Whether the chain knows a text's last word, and how many of its words."""
    known = Lexicon(chain.store, chain.part).spellings(
        Unit.WORD.tokenise(text.strip())[-_RESPELLED[Unit.WORD] :]
    )
    return any(known[-1:]), sum(map(bool, known))


def _known_suffix(chain: Chain, tokens: Sequence[str], limit: int, order: int) -> Context:
    """The longest end of `tokens` that a walk of that order could write, respelled where needed."""
    typed = tuple(tokens[-limit:])
    typed = typed[max((n for n, t in enumerate(typed, 1) if t == END), default=0) :]
    if not typed or (len(typed) <= order and chain.stored(typed)):
        return typed
    *earlier, last = _spellings(chain, typed)
    # Another spelling of a known last word would change the sense of what follows: `said` `said.`
    exact = chain.stored(typed[-1:]) is not None
    kept = [word for word in last if not exact or _tail(word) == _tail(typed[-1])]
    found: list[Context] = [(word,) for word in kept if chain.stored((word,))]
    for spellings in reversed(earlier):
        longer = [(word, *context) for context in found for word in spellings]
        rows = chain.stored_many([context[:order] for context in longer]) if longer else []
        if not any(rows):
            break
        found = [c for c, row in zip(longer, rows, strict=True) if row][:_SPELLINGS_TRIED]
    return found[0] if found else ()


def _spellings(chain: Chain, typed: Context) -> list[list[str]]:
    """For each token: itself, then others that it may stand for, best first."""
    if chain.unit is Unit.CHAR:
        others = [[fold_text(c), c.swapcase(), c.replace("'", "’")] for c in typed]
    else:
        known = Lexicon(chain.store, chain.part).spellings(typed)
        others = [
            [word for word, _ in sorted(row, key=lambda item: _tail(item[0]) != _tail(token))]
            for token, row in zip(typed, known, strict=True)
        ]
    return [
        list(dict.fromkeys([token, *row[:_SPELLINGS_TRIED]]))
        for token, row in zip(typed, others, strict=True)
    ]


def _tail(token: str) -> str:
    """The punctuation that a token ends in, if any."""
    return "" if token[-1].isalnum() else token[-1]
