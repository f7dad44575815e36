"""JSON and JSON Lines: finding where in them the messages are."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from typing import Any

from training.corpus.exports import Export
from training.corpus.formats import fields, json_streams, platforms, records
from training.corpus.formats.entries import Entry
from training.corpus.formats.fields import USUAL_NAMES
from training.corpus.formats.json_streams import Path
from training.corpus.formats.platforms import Platform
from training.corpus.formats.reading import NoText, Opener, Reading, Unreadable
from training.corpus.options import ReadOptions, plain

_SURVEY_VALUES = 20_000
_ONLY = "text"  # the field name for strings that have none


@dataclass(frozen=True, order=True)
class _Place:
    depth: int
    field: str
    listed: bool = False  # as the strings of a list


def read(open_text: Opener, options: ReadOptions, export: Export | None) -> Reading:
    wanted = options.field and plain(options.field).rpartition(".")[2]
    survey = _Survey(open_text, (wanted,) if wanted else USUAL_NAMES)
    depth, platform = survey.platform() or (0, None)
    if platform and (not wanted or plain(options.field or "") in survey.keys[depth]):
        entries = _entries(open_text, depth, survey.wrapper(depth, platform.text_fields))
        known = {*platform.text_fields, *platform.speaker}
    elif export and not wanted:  # an empty thread: its title is no message
        raise NoText(f"has no messages in the form of a {export.platform} export.")
    else:
        place = survey.text_place(wanted)
        known = {place.field}
        if place.listed:
            entries = _listed(open_text, place)
        else:
            entries = _entries(open_text, place.depth, survey.wrapper(place.depth, known))
        present = [*survey.keys[place.depth], *survey.keys[place.depth - 1]]
        platform = fields.describe(f"JSON, field {place.field}", place.field, present)
    # Other objects lie at the same depth as the messages: members, channels, settings.
    messages = (entry for entry in entries if not known.isdisjoint(entry))
    return records.read(platform, messages, options, export.people if export else {})


class _Survey:
    """What the first values show. It reads on until it has met words under one of the `names`."""

    def __init__(self, open_text: Opener, names: tuple[str, ...]) -> None:
        self._names = names
        self.keys: defaultdict[int, set[str]] = defaultdict(set)  # at each depth
        self._holders: defaultdict[_Place, set[str | None]] = defaultdict(set)  # the keys above
        self._volume: Counter[_Place] = Counter()
        self._wordy: Counter[_Place] = Counter()  # in characters too
        self._count: Counter[_Place] = Counter()
        self._prose: Counter[_Place] = Counter()  # of that count
        values = json_streams.values(open_text)
        while sum(self._note(*found) for found in islice(values, _SURVEY_VALUES)):
            if self.platform() or any(place.field in names for place in self._wordy):
                break

    def _note(self, path: Path, value: Any) -> int:
        if path and path[-1] is not None:
            self.keys[len(path)].add(path[-1])
        if isinstance(value, str):
            place = _place(path)
            self._volume[place] += len(value) + 1
            self._count[place] += 1
            self._holders[place].add(path[-2] if len(path) > 1 else None)
            if fields.is_wordy(value):
                self._wordy[place] += len(value)
                self._prose[place] += fields.is_prose(value)
        return 1

    def platform(self) -> tuple[int, Platform] | None:
        """The outermost entries that are a platform's, and their depth."""
        for depth in sorted(self.keys):
            outer = {f"../{key}" for key in self.keys[depth - 1] | self.keys[depth - 2]}
            if platform := platforms.recognise(self.keys[depth] | outer):
                return depth, platform
        return None

    def wrapper(self, depth: int, names: set[str]) -> str | None:
        """The key that each entry is under, where there is one, as in `{"tweet": {...}}`."""
        holders = {key for name in names for key in self._holders[_Place(depth, name)]}
        return next(iter(holders)) if len(holders) == 1 else None

    def text_place(self, wanted: str | None) -> _Place:
        wordy: Counter[str] = Counter()
        for place, size in self._wordy.items():
            wordy[place.field] += size
        # An export may have a short `text` of its own beside the messages' `content`.
        usual = sorted(set(wordy) & set(self._names), key=lambda name: (-wordy[name], name))
        present = usual[:1] or [place.field for place in self._volume]
        prose = {it.field for it, count in self._prose.items() if 2 * count > self._count[it] > 1}
        field = fields.choose(wanted, present, [name for name, _ in wordy.most_common()], prose)
        # Deeper fields of the same name repeat or decorate the message: quotes, embeds, entities.
        sizes = {place: size for place, size in self._volume.items() if place.field == field}
        most = max(sizes.values())
        best = min(it for it in sizes if 4 * sizes[it] >= most or self._outranks(it, max(sizes)))
        if not wanted and (rivals := [it.field for it in self._prose if self._outranks(it, best)]):
            names = ", ".join(dict.fromkeys([*rivals[:19], field]))
            raise Unreadable(f"has text at several depths. Choose with --field: {names}.")
        return best

    def _outranks(self, outer: _Place, inner: _Place) -> bool:
        """Whether `inner` may be only a detail of entries whose own text is `outer`."""
        more = self._prose[outer] >= self._prose[inner] or self._wordy[outer] > self._wordy[inner]
        is_text = fields.may_hold_messages(outer.field) and self._prose[outer] > 1
        return outer.depth < inner.depth and is_text and more


def _place(path: Path) -> _Place:
    if path and path[-1] is not None:
        return _Place(len(path), path[-1])
    return _Place(len(path), next((key for key in reversed(path) if key is not None), _ONLY), True)


def _listed(open_text: Opener, place: _Place) -> Iterator[Entry]:
    for path, value in json_streams.values(open_text):
        if len(path) == place.depth and isinstance(value, str) and _place(path) == place:
            yield {place.field: value}


def _entries(open_text: Opener, depth: int, wrapper: str | None) -> Iterator[Entry]:
    """The objects whose fields are at a depth. A wrapped one gains its wrapper's fields."""
    if wrapper is None:
        yield from json_streams.objects(open_text, depth)
        return
    for outer in json_streams.objects(open_text, depth - 1):
        if isinstance(inner := outer.pop(wrapper, None), dict):
            yield {**outer, "../type": outer.get("type"), **inner}
