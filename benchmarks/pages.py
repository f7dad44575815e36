"""Putting measured figures into the docs."""

from collections.abc import Iterable, Sequence
from pathlib import Path


def table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    lines = [header, ["---"] * len(header), *rows]
    return "\n".join(f"| {' | '.join(map(str, line))} |" for line in lines)


def rewrite_section(page: Path, name: str, text: str) -> None:
    """Replace what stands between `<!-- name -->` and `<!-- end -->`."""
    opening, closing = f"<!-- {name} -->\n", "<!-- end -->"
    before, rest = page.read_text("utf-8").split(opening)
    page.write_text(f"{before}{opening}{text}\n{rest[rest.index(closing) :]}", "utf-8")
