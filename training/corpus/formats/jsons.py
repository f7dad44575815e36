"""JSON and JSON Lines: finding where in them the messages are."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from typing import Any

from training.corpus.errors import NoText, Unreadable
from training.corpus.formats import columns, json_streams, platforms, records, unknown
from training.corpus.formats.columns import USUAL_NAMES
from training.corpus.formats.descriptions import Schema
from training.corpus.formats.entries import Entry
from training.corpus.formats.json_streams import Path
from training.corpus.formats.reading import File, Reading
from training.corpus.options import plain

SUFFIXES = (".json", ".jsonl", ".ndjson")
_SURVEY_VALUES = 20_000
_ONLY = "text"  # the field name for strings that have none


@dataclass(frozen=True, order=True)
class _Place:
    depth: int
    field: str
    listed: bool = False  # as the strings of a list


def is_own(file: File) -> bool:
    if file.suffix in SUFFIXES:
        return True
    looks_so = bool(json_streams.START.match(file.head))
    return looks_so and (not file.suffix or json_streams.begins_well(file))


def read(file: File) -> Reading:
    field = plain(file.options.field or "")
    wanted = field.rpartition(".")[2]
    survey = _Survey(file, wanted)
    depth, schema = survey.schema() or (0, None)
    if schema and (not wanted or field in survey.keys[depth]):
        entries = _entries(file, depth, survey.wrapper(depth, schema.text_fields))
        known = {*schema.text_fields, *schema.speaker, *schema.account}
        return records.read(schema, _having(known, entries), file)
    if file.export and not wanted:  # an empty thread: its title is no message
        raise NoText(f"has no messages in the form of a {file.export.platform} export.")
    place = survey.text_place()
    present = {*survey.keys[place.depth], *survey.keys[place.depth - 1]}
    outer = {key for depth, keys in survey.keys.items() if depth < place.depth for key in keys}
    if place.listed:
        entries = _listed(file, place)
    else:
        above = survey.keys[place.depth - 2] & {"character", "speaker"}
        shared = min(above, default="") if present.isdisjoint({*columns.SPEAKERS, "role"}) else ""
        entries = _entries(file, place.depth, survey.wrapper(place.depth, {place.field}), shared)
    entries = _having({place.field}, entries)
    return unknown.read(f"JSON, field {place.field}", place.field, entries, file, present, outer)


def _having(fields: set[str], entries: Iterator[Entry]) -> Iterator[Entry]:
    """Other objects lie at the same depth as the messages: members, channels, settings."""
    return (entry for entry in entries if not fields.isdisjoint(entry))


class _Survey:
    """What the first values show. It reads on until it has met words under a likely name."""

    def __init__(self, file: File, wanted: str) -> None:
        self._wanted, self._names = wanted, (wanted,) if wanted else USUAL_NAMES
        self.keys: defaultdict[int, set[str]] = defaultdict(set)  # at each depth
        self._holders: defaultdict[_Place, set[str | None]] = defaultdict(set)  # the keys above
        self._volume: Counter[_Place] = Counter()
        self._wordy: Counter[_Place] = Counter()  # in characters too
        self._prose: Counter[_Place] = Counter()  # in values
        self._samples: defaultdict[str, list[str]] = defaultdict(list)  # by field
        values = json_streams.values(file)
        while some := [self._note(*found) for found in islice(values, _SURVEY_VALUES)]:
            if self.schema() and not wanted:
                break
            for place, text in filter(None, some):
                self._weigh(place, text)
            if self.schema() or any(place.field in self._names for place in self._wordy):
                break

    def _note(self, path: Path, value: Any) -> tuple[_Place, str] | None:
        if path and path[-1] is not None:
            self.keys[len(path)].add(path[-1])
        if not isinstance(value, str):
            return None
        self._holders[place := _place(path)].add(path[-2] if len(path) > 1 else None)
        return place, value

    def _weigh(self, place: _Place, text: str) -> None:
        self._volume[place] += len(text) + 1
        if columns.is_wordy(text):
            self._wordy[place] += len(text)
            self._prose[place] += columns.is_prose(text)
            if len(sample := self._samples[place.field]) < columns.SAMPLE:
                sample.append(text)

    def schema(self) -> tuple[int, Schema] | None:
        """The outermost entries that are a platform's, and their depth."""
        for depth in sorted(self.keys):
            outer = {f"../{key}" for key in self.keys[depth - 1] | self.keys[depth - 2]}
            if schema := platforms.recognise(self.keys[depth] | outer):
                return depth, schema
        return None

    def wrapper(self, depth: int, names: set[str]) -> str | None:
        """The key that each entry is under, where there is one, as in `{"tweet": {...}}`."""
        holders = {key for name in names for key in self._holders[_Place(depth, name)]}
        return next(iter(holders)) if len(holders) == 1 else None

    def text_place(self) -> _Place:
        wordy: Counter[str] = Counter()
        for place, size in self._wordy.items():
            wordy[place.field] += size
        # An export may have a short `text` of its own beside the messages' `content`.
        usual = sorted(set(wordy) & set(self._names), key=lambda name: (-wordy[name], name))
        present = usual[:1] or [place.field for place in self._volume]
        samples = {name: self._samples[name] for name, _ in wordy.most_common()}
        field = columns.text_column(self._wanted, present, samples)
        # Deeper fields of the same name repeat or decorate the message: quotes, embeds, entities.
        sizes = {place: size for place, size in self._volume.items() if place.field == field}
        most = max(sizes.values())
        best = min(it for it in sizes if 4 * sizes[it] >= most or self._outranks(it, max(sizes)))
        rivals = [it.field for it in self._prose if self._outranks(it, best)]
        if rivals and not self._wanted:
            names = ", ".join(dict.fromkeys([*rivals[:19], field]))
            raise Unreadable(f"has text at several depths. Choose with --field: {names}.")
        return best

    def _outranks(self, outer: _Place, inner: _Place) -> bool:
        """Whether `inner` may be only a detail of entries whose own text is `outer`."""
        more = self._prose[outer] >= self._prose[inner] or self._wordy[outer] > self._wordy[inner]
        is_text = columns.may_hold_messages(outer.field) and self._prose[outer] > 1
        return outer.depth < inner.depth and is_text and more


def _place(path: Path) -> _Place:
    if path and path[-1] is not None:
        return _Place(len(path), path[-1])
    return _Place(len(path), next((key for key in reversed(path) if key is not None), _ONLY), True)


def _listed(file: File, place: _Place) -> Iterator[Entry]:
    for path, value in json_streams.values(file):
        if len(path) == place.depth and isinstance(value, str) and _place(path) == place:
            yield {place.field: value}


def _entries(file: File, depth: int, wrapper: str | None, shared: str = "") -> Iterator[Entry]:
    """The objects whose fields are at a depth. A wrapped one gains its wrapper's fields."""
    if wrapper is None:
        yield from json_streams.objects(file, depth, shared)
        return
    for outer in json_streams.objects(file, depth - 1):
        if isinstance(inner := outer.pop(wrapper, None), dict):
            yield {**outer, "../type": outer.get("type"), **inner}
