"""Sources in, corpus out: gathering each document's messages, and saying what was read."""

import io
from array import array
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import compress, groupby, islice
from pathlib import Path

from engine.errors import PrattleError
from engine.models.records import Layout, Origin
from engine.text.stream import BOUNDARY
from training.corpus import Corpus, digest, sources
from training.corpus.cleaning import cleaned
from training.corpus.contacts import without_contacts
from training.corpus.decoding import check_encoding, decode
from training.corpus.readers import choosing, documents, refusals
from training.corpus.readers.reading import (
    SPEAKER,
    Genre,
    NoText,
    Reading,
    ReadOptions,
    Unreadable,
    plain,
)
from training.corpus.speakers import Speakers
from training.corpus.unpacking import Document

Say = Callable[[str], None]
_BATCH = 1000  # messages
READERS = 2
"""Raised when a file would be read differently, so that `sync` reads its files again."""


def load(names: Sequence[str], options: ReadOptions, say: Say) -> Corpus:
    if not all("=" in condition for condition in options.where):
        raise PrattleError("--where takes FIELD=VALUE, as in --where speaker=ada.")
    if options.encoding:
        check_encoding(options.encoding)
    gatherer = _Gatherer(options, say)
    for source in names:
        gatherer.add_source(source)
    whole = gatherer.data.getvalue()
    text_digest = digest(whole)
    # Standard input has no place, so only the same text counts as the same source.
    places = sorted(text_digest if name == sources.STDIN else _place(name) for name in names)
    origin = Origin(
        names=tuple(map(sources.short_name, names)),
        places=digest(repr((places, options.field, options.where)).encode()),
        text=text_digest,
        readers=READERS,
        from_chats=gatherer.from_chats,
    )
    layout, speakers = gatherer.layouts.most_common(1)[0][0], gatherer.speakers.heard
    return Corpus(whole, layout, origin, speakers, gatherer.said_by if speakers else array("i"))


def _place(source: str) -> str:
    return source if sources.is_url(source) else str(Path(source).resolve())


@dataclass
class _Tally:
    """What was read from one document, or from all those of one export."""

    format: str = ""
    unit: str = "message"
    remark: str = ""
    kept: int = 0
    skipped: int = 0
    left_out: Counter[str] = field(default_factory=Counter)

    def __str__(self) -> str:
        line = f"{self.format}; {_counted(self.kept, self.unit)} kept, {self.skipped:,} skipped."
        return " ".join(filter(None, (line, self.withheld, self.remark)))

    @property
    def withheld(self) -> str:
        counts = [_counted(count, noun) for noun, count in self.left_out.items()]
        return f"Left out: {', '.join(counts)}." if counts else ""


def _counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 'es' if noun.endswith('s') else 's'}"


class _Gatherer:
    def __init__(self, options: ReadOptions, say: Say) -> None:
        self._options, self._say = options, say
        self.data = io.BytesIO()
        self.said_by = array("i")
        self.speakers = Speakers()
        self.layouts: Counter[Layout] = Counter()  # bytes of each
        self.from_chats = False

    def add_source(self, source: str) -> None:
        before = self.data.tell()
        found = sources.documents(source)
        for name, group in groupby(found, lambda it: it.export.name if it.export else it.name):
            self._add_group(name, group)
        if self.data.tell() == before:
            raise PrattleError(f"{sources.short_name(source)} holds no text to learn from.")

    def _add_group(self, name: str, group: Iterable[Document]) -> None:
        """An export may have thousands of files, and gets one line."""
        tally, excuse, others = _Tally(), "", 0
        for document in group:
            others = len(document.export.others) if document.export else 0
            try:
                self._add_document(document, tally)
            except Unreadable as error:
                if document.named or not isinstance(error, NoText):
                    raise PrattleError(f"{document.name} {error}") from None
                excuse = str(error)
        if tally.kept:
            self._say(f"Read {name}: {tally}")
        elif excuse:
            self._say(f"Skipped {name}: it {excuse}")
        if others:
            self._say(f"Passed over the export's other files ({others:,}).")

    def _add_document(self, document: Document, tally: _Tally) -> None:
        data, options = document.data, self._options
        if not data.strip():
            raise NoText("is empty.")
        if documents.is_one(data, options):
            reading = documents.read(data, options)
            self._add_messages(reading, reading.format, tally)
            return
        refusals.check_binary(data)
        try:
            text = decode(data, options.encoding, keep_colours=options.raw)
            if options.raw:
                self._add_raw(document.name, text.open(newline="").read, text.label)
            else:
                reading = choosing.read(document, text.open, options)
                self._add_messages(reading, f"{reading.format}, {text.label}", tally)
        except UnicodeError:
            encoding = options.encoding or "text"
            raise Unreadable(
                f"is not valid {encoding}. Name its encoding with --encoding."
            ) from None

    def _add_raw(self, name: str, read: Callable[[int], str], encoding: str) -> None:
        size = sum(self.data.write(block.encode()) for block in iter(partial(read, 1 << 20), ""))
        if size:
            self.layouts[Layout.RAW] += size + self.data.write(BOUNDARY)
        self._say(f"Read {name}: one continuous text, {encoding}, {size:,} bytes.")

    def _add_messages(self, reading: Reading, format_: str, tally: _Tally) -> None:
        if self._options.allowed.keys() - {SPEAKER} and not reading.has_fields:
            raise NoText(f"is {reading.format}, so --where knows only speaker=NAME.")
        start, before, messages = self.data.tell(), len(self.said_by), iter(reading.messages)
        while batch := list(islice(messages, _BATCH)):
            labels, texts = zip(*batch, strict=True)
            tally.skipped += self._add_batch(labels, cleaned(texts), reading)
        tally.left_out += reading.left_out
        if len(self.said_by) == before:
            raise NoText(self._why_none(tally))
        tally.kept += len(self.said_by) - before
        tally.format, tally.remark = format_, reading.remark
        tally.unit = "sentence" if reading.layout is Layout.SENTENCES else "message"
        self.layouts[reading.layout] += self.data.tell() - start
        self.from_chats |= reading.genre is Genre.CHAT

    def _add_batch(self, labels: Sequence[str], texts: list[str], reading: Reading) -> int:
        """Returns how many messages were skipped."""
        # All are named before any is chosen, so that --where does not change who Person 1 is.
        names = {it: self.speakers.name(it) for it in dict.fromkeys(compress(labels, texts))}
        if wanted := self._options.allowed.get(SPEAKER):
            chosen = {it for it, name in names.items() if wanted & {plain(it), plain(name)}}
            texts = [text if it in chosen else "" for it, text in zip(labels, texts, strict=True)]
        if reading.genre is not Genre.WRITING:
            texts = [without_contacts(text, reading.left_out) for text in texts]
        heard = list(compress(labels, texts))
        numbers = {label: self.speakers.number(names[label]) for label in dict.fromkeys(heard)}
        self.said_by.extend(map(numbers.__getitem__, heard))
        self.data.write(BOUNDARY.join([*map(str.encode, filter(None, texts)), b""]))
        return len(texts) - len(heard)

    def _why_none(self, tally: _Tally) -> str:
        if not self._options.where:
            return f"has no messages. {tally.withheld}".strip()
        cause = "has no messages that --where selects."
        if SPEAKER not in self._options.allowed:
            return cause
        names = ", ".join(self.speakers.seen[:20])
        return f"{cause} " + (f"The speakers are: {names}." if names else "It names no speakers.")
