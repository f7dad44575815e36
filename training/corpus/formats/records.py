"""What tables and JSON share: entries become messages, as their schema says."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Set
from dataclasses import replace
from functools import cache

from engine.models.records import Layout
from training.corpus.errors import Unreadable
from training.corpus.formats import columns, directions, labels
from training.corpus.formats.automatic import is_automatic
from training.corpus.formats.columns import MISSING, PEOPLE, SPEAKERS, Columns
from training.corpus.formats.descriptions import Schema
from training.corpus.formats.entries import Entry, find, first_text, texts_of
from training.corpus.formats.reading import (
    SKIPPED,
    Account,
    File,
    Genre,
    Label,
    Message,
    People,
    Reading,
    peek,
)
from training.corpus.options import SPEAKER, plain

_OF_A_SCRIPT = re.compile(
    r"(season|episode|act|scene|play|movie|film|chapter|character|char|ep)(\W?_?(id|no|name|title"
    r"|num(ber)?))?|actscene\w*"
)
_OF_A_CHAT = re.compile(r"(date_?)?time(stamp)?|sent(_at)?|created_at|sender\w*|channel\w*")
_NOBODY = re.compile(
    r"(?i)\W*(?:(?:scene|stage)[ _]?)?(?:description|direction|action|heading)s?\W*"
)
_AFTER_NAME = re.compile(rf"(?<=\S){labels.ASIDES}[\s:]*$")


def read(schema: Schema, entries: Iterable[Entry], file: File) -> Reading:
    options, left_out = file.options, Counter[str]()
    if options.field and schema.marks:
        schema = replace(schema, texts=(plain(options.field),))
    entries = schema.arrange(entries)
    if allowed := {name: values for name, values in options.allowed.items() if name != SPEAKER}:
        entries = _selected(entries, allowed)
    messages = _messages(schema, entries, file.export.people if file.export else {}, left_out)
    return Reading(schema.name, Layout.LINES, messages, schema.genre, schema.remark, True, left_out)


def read_unknown(
    name: str,
    field: str,
    entries: Iterable[Entry],
    file: File,
    present: Set[str],
    outer: Set[str] = frozenset(),
) -> Reading:
    """Entries of no known platform, which have the `present` fields, inside the `outer` ones."""
    first, entries = peek(entries, columns.SAMPLE)
    sample, present = dict(columns_of(first)), {*present, *(key for it in first for key in it)}
    texts = sample.pop(field, ())
    speaker = tuple(it for it in SPEAKERS if it in present or it.partition(".")[0] in present)
    if not speaker and (found := columns.speaker_column(sample, len(first))):
        name, speaker = f"{name}, speakers in {found}", (found,)
    cast = labels.cast_of(labels.LABEL, texts)
    labelled = cast.total() > 0.6 * len(texts) and labels.recurs(cast) and labels.are_people(cast)

    is_chat = any(map(_OF_A_CHAT.fullmatch, present))
    is_staged = bool(speaker or labelled) and directions.has_directions(texts)
    if any(map(_OF_A_SCRIPT.fullmatch, present if is_chat else {*present, *outer})):
        genre = Genre.SCRIPT
    elif is_chat or (SPEAKER in present and not is_staged):
        genre = Genre.CHAT
    else:
        genre = Genre.SCRIPT if is_staged else Genre.WRITING
    reading = read(Schema(name, genre, (), (field,), speaker, skips=is_automatic), entries, file)
    is_script = genre is Genre.SCRIPT and bool(speaker or labelled)
    return replace(reading, messages=_tidied(reading.messages, labelled, is_script))


def columns_of(entries: Iterable[Entry]) -> Columns:
    found = defaultdict(list)
    for entry in entries:
        for name, value in entry.items():
            if name and isinstance(value, str) and columns.is_wordy(value):
                found[name].append(value)
    return found


def _tidied(messages: Iterable[Message], labelled: bool, is_script: bool) -> Iterator[Message]:
    """Labels and directions are treated as in a script's lines."""

    @cache
    def name_in(label: str) -> str | None:
        if is_script and _NOBODY.fullmatch(label):
            return None
        return (
            ""
            if label in MISSING
            else _AFTER_NAME.sub("", label)
            if is_script
            else label.rstrip(": ")
        )

    for label, text in messages:
        name = name_in(label)
        if labelled and (found := labels.LABEL.match(text)):
            name, text = name or found["speaker"], text[found.end() :]
        if name is None or text in MISSING:
            yield SKIPPED
        elif is_script:
            is_heading = not name and directions.HEADING.fullmatch(text)
            yield SKIPPED if is_heading else (name, directions.spoken(text))
        else:
            yield name, text


def _messages(
    schema: Schema, entries: Iterable[Entry], people: People, left_out: Counter[str]
) -> Iterator[Message]:
    is_notice = re.compile(schema.notices).fullmatch
    fields = [alternatives.split("|") for alternatives in schema.texts]
    accounts: dict[tuple[str, str], Account] = {}

    def label_of(entry: Entry) -> Label:
        name = schema.decode(first_text(entry, schema.speaker))
        if not (schema.account and (id_ := first_text(entry, schema.account))):
            return name
        if (id_, name) not in accounts:
            first, *others = (*texts_of(entry, schema.speaker), *people.get(id_, ())) or [id_]
            accounts[id_, name] = Account(id_, first, tuple(others))
        return accounts[id_, name]

    for entry in entries:
        if not entry or schema.skips(entry):
            yield SKIPPED
        elif not schema.is_public(entry):
            left_out["non-public post"] += 1
            yield SKIPPED
        else:
            said = False
            for names in fields:
                text = schema.decode(first_text(entry, names)).strip()
                if text and not is_notice(text):
                    said = True
                    yield label_of(entry), schema.unmark(text, people)
            if not said:
                yield SKIPPED


def _selected(entries: Iterable[Entry], allowed: Mapping[str, set[str]]) -> Iterator[Entry]:
    """Each entry, or an empty one where it is not selected."""
    unseen, names = set(allowed), dict[str, object]()
    for entry in entries:
        values = {name: _own_values(entry, name) for name in allowed}
        if unseen:
            unseen -= {name for name in allowed if values[name]}
            names |= dict.fromkeys(name for name in entry if not name.startswith("../"))
        yield entry if all(values[name] & allowed[name] for name in allowed) else {}
    if unseen - names.keys() and names:
        raise Unreadable(
            f"has no field {min(unseen)} for --where. It has: {', '.join([*names][:20])}."
        )


def _own_values(entry: Entry, name: str) -> set[str]:
    """`author` and `name` both mean `author.name`, but not the author of what is replied to."""
    if (value := find(entry, name)) is not None:
        values = list(value.values()) if isinstance(value, dict) else [value]
    else:  # a table spells nested fields out
        values = [entry[key] for key in entry if key.rpartition(".")[0] == name]
        values += [find(entry, f"{person}.{name}") for person in PEOPLE]
    return {plain(str(it)) for it in values if it is not None and not isinstance(it, dict | list)}
