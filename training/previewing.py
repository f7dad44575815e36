"""`prattle preview`: what would be learned from some sources."""

import textwrap
from collections import Counter
from itertools import islice
from typing import Annotated

import typer

from engine.cli.terminal import Json, result, show, tell
from engine.text.stream import BOUNDARY
from training.corpus.readers.reading import ReadOptions
from training.reading_options import Encoding, Field, Private, Raw, Sources, Split, Where, Without

app = typer.Typer()
_FIRST = 20  # messages, and speakers
_LONGEST = 400  # characters of a message


@app.command()
def preview(
    sources: Sources,
    everything: Annotated[
        bool, typer.Option("--all", help=f"Every message and speaker, not the first {_FIRST}.")
    ] = False,
    raw: Raw = False,
    field: Field = None,
    where: Where = None,
    split: Split = None,
    encoding: Encoding = None,
    private: Private = None,
    without: Without = None,
    as_json: Json = False,
) -> None:
    """Show what would be learned, and train nothing."""
    from training.corpus.loading import load

    options = ReadOptions(
        raw=raw,
        field=field,
        where=tuple(where or ()),
        split=split,
        encoding=encoding,
        private=private,
        without=tuple(without or ()),
    )
    say, most = tell if as_json else show, None if everything else _FIRST
    corpus = load(sources, options, say)
    if corpus.speakers:
        counts = Counter(number for number in corpus.said_by if number >= 0)
        listed = [f"{corpus.speakers[number]} ({n:,})" for number, n in counts.most_common(most)]
        unlisted = len(counts) - len(listed)
        say(f"Speakers: {', '.join(listed)}{f', and {unlisted:,} more' if unlisted else ''}.")
    is_private = corpus.origin.private if private is None else private
    say(f"A new model of this would be {'private' if is_private else 'public'}.")
    if not as_json:
        show("")
    for speaker, text in islice(corpus.messages(), most):
        shown = text if everything or len(text) <= _LONGEST else f"{text[:_LONGEST]}…"
        line = textwrap.indent(f"{speaker}: {shown}" if speaker else shown, "  ").lstrip()
        result(as_json, {"text": text, "speaker": speaker}, line)
    if not everything and (rest := corpus.data.count(BOUNDARY) - _FIRST) > 0:
        say(f"\n…and {rest:,} more. --all shows them.")
