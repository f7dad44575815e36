"""Sources in, corpus out."""

from array import array
from collections.abc import Sequence
from pathlib import Path

from engine.errors import PrattleError
from engine.models.records import Model, Origin
from training.corpus import Corpus, digest, sources
from training.corpus.decoding import check_encoding
from training.corpus.gathering import Gatherer, Say
from training.corpus.options import ReadOptions
from training.corpus.speakers import LeftOut

READERS = 3
"""Raised when a file would be read differently, so that `sync` reads its files again."""


def load(names: Sequence[str], options: ReadOptions, say: Say, old: Model | None = None) -> Corpus:
    """What was chosen for the `old` model, which is to be trained again, still holds."""
    if not all("=" in condition for condition in options.where):
        raise PrattleError("--where takes FIELD=VALUE, as in --where speaker=ada.")
    if options.encoding:
        check_encoding(options.encoding)
    if old and old.privacy == "private" and options.private is None:
        options = options.but(private=True)
    left_out = LeftOut(options.without, old.without if old else ())
    if left_out.digests and (options.raw or options.split):
        raise PrattleError("--raw and --split read no names, so they cannot leave anyone out.")
    gatherer = Gatherer(options, left_out, say)
    for source in names:
        gatherer.add_source(source)
    left_out.check_all_found(gatherer.speakers)
    whole = gatherer.data.getvalue()
    text_digest = digest(whole)
    origin = Origin(
        names=tuple(map(sources.short_name, names)),
        places=places_of(names, options, text_digest),
        text=text_digest,
        readers=READERS,
        private=gatherer.private,
        without=tuple(sorted(left_out.digests)),
    )
    layout, speakers = gatherer.layouts.most_common(1)[0][0], gatherer.speakers.heard
    said_by = gatherer.said_by if speakers else array("i")
    return Corpus(whole, layout, origin, speakers, said_by, tuple(gatherer.files))


def places_of(names: Sequence[str], options: ReadOptions, text_digest: str = "") -> str:
    """Standard input has no place, so only the same text counts as the same source."""

    def place(source: str) -> str:
        return source if sources.is_url(source) else str(Path(source).resolve())

    places = sorted(text_digest if name == sources.STDIN else place(name) for name in names)
    return digest(repr((places, options.field, options.where)).encode())
