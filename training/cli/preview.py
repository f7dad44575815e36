"""`prattle preview`: what would be learned from some sources."""

import textwrap
from collections import Counter
from itertools import islice
from typing import Annotated

import typer

from engine.cli.terminal import Json, result, show, tell
from engine.text.stream import BOUNDARY
from training.cli.reading import Sources, with_reading_flags
from training.corpus.options import ReadOptions

_FIRST = 20  # messages, and speakers
_LONGEST = 400  # characters of a message


@with_reading_flags
def preview(
    sources: Sources,
    reading: ReadOptions,
    everything: Annotated[
        bool, typer.Option("--all", help=f"Every message and speaker, not the first {_FIRST}.")
    ] = False,
    as_json: Json = False,
) -> None:
    """Show what would be learned, and train nothing."""
    from training.corpus.loading import load

    say, most = tell if as_json else show, None if everything else _FIRST
    corpus = load(sources, reading, say)
    if corpus.speakers:
        counts = Counter(number for number in corpus.said_by if number >= 0)
        listed = [f"{corpus.speakers[number]} ({n:,})" for number, n in counts.most_common(most)]
        unlisted = len(counts) - len(listed)
        say(f"Speakers: {', '.join(listed)}{f', and {unlisted:,} more' if unlisted else ''}.")
    is_private = corpus.origin.private if reading.private is None else reading.private
    say(f"A new model of this would be {'private' if is_private else 'public'}.")
    if not as_json:
        show("")
    for speaker, text in islice(corpus.messages(), most):
        shown = text if everything or len(text) <= _LONGEST else f"{text[:_LONGEST]}…"
        line = textwrap.indent(f"{speaker}: {shown}" if speaker else shown, "  ").lstrip()
        result(as_json, {"text": text, "speaker": speaker}, line)
    if not everything and (rest := corpus.data.count(BOUNDARY) - _FIRST) > 0:
        say(f"\n…and {rest:,} more. --all shows them.")
