"""Whether a stored chain is whole."""

from collections import Counter
from collections.abc import Iterator

from engine.errors import DamageError
from engine.markov.chain import Chain
from engine.markov.rows import Row, decoded
from engine.models import keys
from engine.models.records import MarkovPart
from engine.stores import Store
from engine.text.tokens import END, START, Unit


def check_sizes(store: Store, part: MarkovPart) -> None:
    for speaker in (None, *part.speakers):
        chain = Chain(store, part, speaker=speaker)
        for order, contexts in enumerate(chain.contexts, 1):
            if store.size(chain.key(order)) != contexts:
                raise DamageError(f"rows of order {order} are missing")
    if store.size(part.version.key(keys.SENTENCES)) != part.stocks:
        raise DamageError("a voice's sentences are missing")
    for table in (keys.order(0), keys.SPELLINGS, keys.LEAD_INS, keys.COMMONEST):
        if not store.size(part.version.key(table)):
            raise DamageError(f"its table {table} is missing")


def check_counts(store: Store, part: MarkovPart) -> None:
    """Read every row. The tables count one corpus, so each token's total must agree among them."""

    def rows(table: str) -> Iterator[tuple[str, bytes]]:
        for batch in store.scan(part.version.key(table)):
            yield from zip(map(decoded, batch[::2]), batch[1::2], strict=True)

    vocabulary = Counter(dict(Chain(store, part).vocabulary()))
    expected = vocabulary
    agree = vocabulary.total() == part.tokens and len(part.contexts) == part.order
    for order in range(1, part.exact_order + 1):
        totals, openings = Counter[str](), Counter[str]()
        for field, row in rows(keys.order(order)):
            (openings if field.startswith(START) else totals).update(dict(Row(row).items()))
        agree &= totals + openings == expected
        expected = totals  # an opening has no longer context
    if part.unit is Unit.WORD:
        spelled = Counter(
            dict(item for _, row in rows(keys.SPELLINGS) for item in Row(row).items())
        )
        leads = {
            word
            for _, row in rows(keys.LEAD_INS)
            for word in decoded(row).replace("\t", " ").split(" ")
        }
        agree &= spelled + Counter({END: vocabulary[END]}) == vocabulary
        agree &= leads <= {START, *vocabulary}
    if not agree:
        raise DamageError("its tables disagree")
