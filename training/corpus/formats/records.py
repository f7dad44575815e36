"""What tables and JSON share: entries become messages, as their platform's description says."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace

from engine.models.records import Layout
from training.corpus.formats.entries import Entry, find, first_text
from training.corpus.formats.fields import PEOPLE
from training.corpus.formats.platforms import People, Platform
from training.corpus.formats.reading import SKIPPED, SPEAKER, Message, Reading, Unreadable
from training.corpus.options import ReadOptions, plain


def read(
    platform: Platform, entries: Iterable[Entry], options: ReadOptions, people: People
) -> Reading:
    if options.field and platform.marks:
        platform = replace(platform, texts=(plain(options.field),))
    if platform.replies:
        entries = _with_replies(entries, platform.replies)
    if allowed := {name: values for name, values in options.allowed.items() if name != SPEAKER}:
        entries = _selected(entries, allowed)
    left_out: Counter[str] = Counter()
    return Reading(
        platform.name,
        Layout.LINES,
        _messages(platform, entries, people, left_out),
        platform.genre,
        platform.remark,
        has_fields=True,
        left_out=left_out,
    )


def _messages(
    platform: Platform, entries: Iterable[Entry], people: People, left_out: Counter[str]
) -> Iterator[Message]:
    is_notice = re.compile(platform.notices).fullmatch
    fields = [alternatives.split("|") for alternatives in platform.texts]
    for entry in entries:
        if not entry or platform.skips(entry):
            yield SKIPPED
        elif not platform.is_public(entry):
            left_out["non-public post"] += 1
            yield SKIPPED
        else:
            speaker = platform.decode(first_text(entry, platform.speaker))
            said = False
            for names in fields:
                text = platform.decode(first_text(entry, names)).strip()
                if text and not is_notice(text):
                    said = True
                    yield people.get(speaker, speaker), platform.unmark(text, people)
            if not said:
                yield SKIPPED


def _with_replies(entries: Iterable[Entry], field: str) -> Iterator[Entry]:
    for entry in entries:
        yield entry
        if isinstance(replies := find(entry, field), list):
            inner = (reply.get("data") for reply in replies if isinstance(reply, dict))
            yield from _with_replies((it for it in inner if isinstance(it, dict)), field)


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
