"""What tables and JSON share: entries become messages, as their schema says."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace

from engine.models.records import Layout
from training.corpus.errors import Unreadable
from training.corpus.formats.columns import PEOPLE
from training.corpus.formats.descriptions import Schema
from training.corpus.formats.entries import Entry, find, first_text, texts_of
from training.corpus.formats.reading import (
    SKIPPED,
    Account,
    File,
    Label,
    Message,
    People,
    Reading,
)
from training.corpus.options import SPEAKER, plain


def read(schema: Schema, entries: Iterable[Entry], file: File) -> Reading:
    options, left_out = file.options, Counter[str]()
    if options.field and schema.marks:
        schema = replace(schema, texts=(plain(options.field),))
    entries = schema.arrange(entries)
    if allowed := {name: values for name, values in options.allowed.items() if name != SPEAKER}:
        entries = _selected(entries, allowed)
    messages = _messages(schema, entries, file.export.people if file.export else {}, left_out)
    return Reading(schema.name, Layout.LINES, messages, schema.genre, schema.remark, True, left_out)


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
            first, *others = (*people.get(id_, ()), *texts_of(entry, schema.speaker)) or [""]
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
