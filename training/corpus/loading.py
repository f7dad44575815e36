"""Sources in, corpus out."""

import io
import re
from array import array
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from itertools import accumulate, compress
from pathlib import Path

from engine.errors import PrattleError
from engine.models.records import Layout, Model, Origin
from engine.text.stream import BOUNDARY
from training.corpus import Corpus, digest, sources, speakers
from training.corpus.decoding import check_encoding
from training.corpus.formats import FORMATS
from training.corpus.gathering import Gathered, Gatherer
from training.corpus.limits import Reporter, confined
from training.corpus.options import SPEAKER, ReadOptions
from training.corpus.speakers import Person

READERS = 5
"""Raised when a file would be read differently, so that `sync` reads its files again."""
_WITH_NAMES = (None, "pdf", "document", "json", "table", "subtitles", "chat", "renpy", "script")
_MESSAGE = re.compile(b"[^%b]*+%b" % (BOUNDARY, BOUNDARY))
_NOBODY = -1


def load(
    names: Sequence[str], options: ReadOptions, say: Callable[[str], None], old: Model | None = None
) -> Corpus:
    """What was chosen for the `old` model, which is to be trained again, still holds."""
    if old and old.privacy == "private" and options.private is None:
        options = options.but(private=True)
    without = old.without if old else set()
    _check(options, leaves_out=bool(options.without or without))
    return confined(partial(_load, names, options, without), say)


def _check(options: ReadOptions, *, leaves_out: bool) -> None:
    if not all("=" in condition for condition in options.where):
        raise PrattleError("--where takes FIELD=VALUE, as in --where speaker=ada.")
    if options.format and options.format not in FORMATS:
        raise PrattleError(f"There is no format {options.format}. There are: {', '.join(FORMATS)}.")
    if options.encoding:
        check_encoding(options.encoding)
    if leaves_out and (options.raw or options.split or options.format not in _WITH_NAMES):
        how = (
            "--raw" if options.raw else "--split" if options.split else f"--format {options.format}"
        )
        raise PrattleError(f"{how} reads no names, so it cannot leave anyone out.")


def _load(
    names: Sequence[str], options: ReadOptions, remembered: set[str], reporter: Reporter
) -> Corpus:
    gatherer = Gatherer(options, reporter)
    for source in names:
        gatherer.add_source(source)
    # Only now is it known who is who: a later message may give an earlier speaker another name.
    files, people = gatherer.files, speakers.people_of(gatherer.labels)
    gone, digests = speakers.left_out(options.without, remembered, people)
    wanted = options.allowed.get(SPEAKER)
    chosen = (speakers.called(wanted, people) if wanted else set(people)) - gone
    if wanted or gone:
        before, is_chosen = _count(files), [person in chosen for person in people]
        files = [kept for file in files if (kept := _only(file, is_chosen)).data]
        if not files:
            flag = "--where selects" if wanted else "--without leaves"
            raise PrattleError(f"There are no messages that {flag}. {speakers.listing(people)}")
        reporter.say(f"Chosen by speaker: {_count(files):,} of {before:,}.")

    data, layouts = b"".join(file.data for file in files), Counter[Layout]()
    for file in files:
        layouts[file.layout] += len(file.data)
    origin = Origin(
        names=tuple(map(sources.short_name, names)),
        places=places_of(names, options, text_digest := digest(data)),
        text=text_digest,
        readers=READERS,
        private=bool(options.private) or any(file.private for file in files),
        without=tuple(sorted(digests)),
    )
    heard, said_by = _voices(files, people)
    return Corpus(
        data,
        layouts.most_common(1)[0][0],
        origin,
        speakers=tuple(person.name for person in heard),
        said_by=said_by,
        files=() if options.raw else (0, *accumulate(len(file.labels) for file in files[:-1])),
        other_names={person.name: person.other_names for person in heard},
    )


def _count(files: Sequence[Gathered]) -> int:
    return sum(len(file.labels) for file in files)


def _only(file: Gathered, is_chosen: Sequence[bool]) -> Gathered:
    """With the messages whose labels are chosen."""
    kept, data = list(map(is_chosen.__getitem__, file.labels)), io.BytesIO()
    data.writelines(message[0] for message in compress(_MESSAGE.finditer(file.data), kept))
    return replace(file, data=data.getvalue(), labels=array("i", compress(file.labels, kept)))


def _voices(
    files: Sequence[Gathered], people: Sequence[Person]
) -> tuple[list[Person], "array[int]"]:
    """Those who are heard alone, and which of them said each message."""
    labels = array("i", b"".join(file.labels for file in files))
    speaking = dict.fromkeys(people[label] for label in dict.fromkeys(labels))
    heard = [person for person in speaking if person.name and not person.members]
    numbers = {person: number for number, person in enumerate(heard)}
    of_label = [numbers.get(person, _NOBODY) for person in people]
    return heard, array("i", [of_label[label] for label in labels] if heard else ())


def places_of(names: Sequence[str], options: ReadOptions, text_digest: str = "") -> str:
    """Standard input has no place, so only the same text counts as the same source."""

    def place(source: str) -> str:
        return source if sources.is_url(source) else str(Path(source).resolve())

    places = sorted(text_digest if name == sources.STDIN else place(name) for name in names)
    return digest(repr((places, options.field, options.where)).encode())
