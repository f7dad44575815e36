"""Entries of no known platform: who speaks in them, and whether they are a script or a chat."""

import re
from collections.abc import Iterable, Iterator, Sequence, Set
from dataclasses import replace
from functools import cache

from training.corpus.formats import columns, directions, labels, records
from training.corpus.formats.automatic import is_automatic
from training.corpus.formats.columns import MISSING, SPEAKERS
from training.corpus.formats.descriptions import Schema
from training.corpus.formats.entries import Entry
from training.corpus.formats.reading import SKIPPED, File, Genre, Label, Message, Reading, peek

_OF_A_SCRIPT = re.compile(
    r"(season|episode|act|scene|play|movie|film|chapter|character|char|ep)(\W?_?(id|no|name|title"
    r"|num(ber)?))?|actscene\w*"
)
_OF_A_CHAT = re.compile(r"(date_?)?time(stamp)?|sent(_at)?|created_at|sender\w*|channel\w*")
_NOBODY = re.compile(
    r"(?i)\W*(?:(?:scene|stage)[ _]?)?(?:description|direction|action|heading)s?\W*"
)
_ASIDES = re.compile(rf"(?<=\S){labels.ASIDES}$")


def read(
    name: str, field: str, entries: Iterable[Entry], file: File, present: Set[str], outer: Set[str]
) -> Reading:
    """The entries have the `present` fields, and what holds them has the `outer` ones."""
    first, entries = peek(entries, columns.SAMPLE)
    sample = columns.of(first)
    texts, filled = sample.pop(field, []), {*present, *sample}
    speaker = tuple(it for it in SPEAKERS if it in filled or it.partition(".")[0] in filled)
    if not speaker and (found := columns.speaker_column(sample, len(first))):
        name, speaker = f"{name}, speakers in {found}", (found,)
    cast = labels.cast_of(labels.LABEL, texts)
    labelled = cast.total() > 0.6 * len(texts) and labels.recurs(cast) and labels.are_people(cast)

    has_speakers = bool(speaker or labelled)
    genre = _genre(present, outer, texts if has_speakers else [])
    schema = Schema(name, genre, (), (field,), speaker, skips=is_automatic)
    reading, is_script = records.read(schema, entries, file), has_speakers and genre is Genre.SCRIPT
    return replace(reading, messages=_tidied(reading.messages, labelled, is_script))


def _genre(present: Set[str], outer: Set[str], speeches: Sequence[str]) -> Genre:
    if any(map(_OF_A_SCRIPT.fullmatch, present)):
        return Genre.SCRIPT
    if any(map(_OF_A_CHAT.fullmatch, present)):
        return Genre.CHAT
    is_of_a_show = any(name.startswith(("season", "episode")) for name in outer)
    if "date" not in present and (is_of_a_show or directions.has_directions(speeches)):
        return Genre.SCRIPT
    return Genre.CHAT if "speaker" in present else Genre.WRITING


def _tidied(messages: Iterable[Message], labelled: bool, is_script: bool) -> Iterator[Message]:
    """Labels and directions are treated as in a script's lines."""

    @cache
    def name_in(label: Label) -> str:
        name = "" if label in MISSING else str(label).rstrip(": ")
        return _ASIDES.sub("", name) if is_script else name

    for label, text in messages:
        name = name_in(label)
        if labelled and (found := labels.LABEL.match(text)):
            name, text = name or found["speaker"], text[found.end() :]
        if is_script:
            is_said = not _NOBODY.fullmatch(name) if name else directions.sounds_spoken(text)
            text = directions.spoken(text) if is_said else ""
        yield SKIPPED if text in MISSING else (name, text)
