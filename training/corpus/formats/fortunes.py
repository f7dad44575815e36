"""Fortune files: sayings, parted by lines that hold only a per cent sign."""

from collections.abc import Sequence
from itertools import groupby

from engine.models.records import Layout
from training.corpus.formats.reading import File, Reading, unsigned
from training.corpus.prose import unwrap

_PARTINGS = ("%", "%%")
_DASHES = ("--", "—", "―", "– ", "- ")


def is_own(file: File) -> bool:
    partings = sum(map(file.sample.count, _PARTINGS))
    return partings > len(file.sample) / (50 if partings > 1 else 10)


def read(file: File) -> Reading:
    blocks = groupby(filter(None, file.lines()), lambda line: line in _PARTINGS)
    sayings = (_saying(list(block)) for is_parting, block in blocks if not is_parting)
    return Reading("fortune file", Layout.LINES, unsigned(sayings))


def _saying(lines: Sequence[str]) -> str:
    """Without its attribution: the one line near the end that begins with a dash, and the rest."""
    dashed = [at for at, line in enumerate(lines) if line.startswith(_DASHES)]
    is_attributed = dashed and dashed[-1] >= max(1, len(lines) - 3)
    if is_attributed and (len(dashed) == 1 or lines[dashed[-1]].startswith("--")):
        lines = lines[: dashed[-1]]
    return unwrap(lines)
