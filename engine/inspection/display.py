"""What is inside a chain, as lines of text."""

import re
from collections.abc import Sequence

from engine.replies import Distribution, Next, Overview


def visible(text: str) -> str:
    """A label on one line, with the spaces at its edges shown."""
    text = re.sub(r"^ +| +$", lambda spaces: "␣" * len(spaces[0]), text)
    return re.sub(r"[\0-\x1f\x7f-\x9f]", lambda control: repr(control[0])[1:-1], text)


def bars(items: Sequence[Next], width: int = 24) -> list[str]:
    """A line for each token: its bar, chance, count and text."""
    tallest = max((item.probability for item in items), default=1)
    digits = max((len(f"{item.count:,}") for item in items), default=1)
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


def describe(overview: Overview) -> list[str]:
    lines = []
    for table in overview.tables:
        commonest = ", ".join(f"“{visible(text)}” {count:,}" for text, count in table.commonest[:4])
        lines.append(f"Order {table.order}: {table.contexts:,} contexts. {commonest}")
    heading = "Where the order-1 chain spends its time (its stationary distribution):"
    return [*lines, "", heading, *bars(overview.stationary)]
