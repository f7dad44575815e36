"""Gathering each document's messages, and saying what was read."""

import io
from array import array
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from itertools import compress, groupby, islice

from engine.errors import PrattleError
from engine.models.records import Layout
from engine.text.contacts import without_contacts
from engine.text.stream import BOUNDARY
from training.corpus import sources
from training.corpus.cleaning import cleaned
from training.corpus.decoding import Text, decode
from training.corpus.formats import choosing, documents, refusals
from training.corpus.formats.reading import SPEAKER, Genre, NoText, Reading, Unreadable, unsigned
from training.corpus.options import ReadOptions, plain
from training.corpus.privacy import is_private
from training.corpus.speakers import LeftOut, Speakers
from training.corpus.unpacking import Document

Say = Callable[[str], None]
_BATCH = 1000  # messages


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


class Gatherer:
    def __init__(self, options: ReadOptions, left_out: LeftOut, say: Say) -> None:
        self._options, self._left_out, self._say = options, left_out, say
        self.data = io.BytesIO()
        self.said_by = array("i")
        self.speakers = Speakers()
        self.layouts: Counter[Layout] = Counter()  # bytes of each
        self.files: list[int] = []
        self.private = bool(options.private)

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
            read = partial(documents.read, data)
            reading = read(options)
            self._add_messages(reading, reading.format, self._hides_a_chat(read), tally)
            return
        refusals.check_binary(data)
        try:
            text = decode(data, options.encoding, keep_colours=options.raw)
            read = partial(choosing.read, document, text.open)
            if options.raw:
                self._add_raw(document.name, text, self._hides_a_chat(read))
            else:
                reading = read(options)
                name = f"{reading.format}, {text.label}"
                self._add_messages(reading, name, self._hides_a_chat(read), tally)
        except UnicodeError:
            encoding = options.encoding or "text"
            raise Unreadable(
                f"is not valid {encoding}. Name its encoding with --encoding."
            ) from None

    def _hides_a_chat(self, read: Callable[[ReadOptions], Reading]) -> bool | None:
        """For a text that is read as plain on request: whether its own reader finds it private."""
        if self._options.raw or self._options.split:
            with suppress(Unreadable):
                reading = read(ReadOptions(field=self._options.field))
                return is_private(reading.genre, list(islice(reading.messages, _BATCH)))
        return None

    def _add_raw(self, name: str, text: Text, private: bool | None) -> None:
        if private is None:
            private = is_private(Genre.WRITING, list(unsigned(islice(text.open(), _BATCH))))
        self.private |= private
        blocks = iter(partial(text.open(newline="").read, 1 << 20), "")
        if size := sum(self.data.write(block.encode()) for block in blocks):
            self.layouts[Layout.RAW] += size + self.data.write(BOUNDARY)
        self._say(f"Read {name}: one continuous text, {text.label}, {size:,} bytes.")

    def _add_messages(
        self, reading: Reading, format_: str, private: bool | None, tally: _Tally
    ) -> None:
        """Unless it is known whether they are `private`, the first of them tell."""
        if self._options.allowed.keys() - {SPEAKER} and not reading.has_fields:
            raise NoText(f"is {reading.format}, so --where knows only speaker=NAME.")
        start, before, messages = self.data.tell(), len(self.said_by), iter(reading.messages)
        while batch := list(islice(messages, _BATCH)):
            labels, texts = zip(*batch, strict=True)
            if private is None or any(labels):
                private = private or is_private(reading.genre, batch)
            scrubbed = bool(private or self._options.private) or reading.genre is Genre.POSTS
            tally.skipped += self._add_batch(labels, cleaned(texts), reading.left_out, scrubbed)
        tally.left_out += reading.left_out
        if len(self.said_by) == before:
            raise NoText(self._why_none(tally))
        tally.kept += len(self.said_by) - before
        tally.format, tally.remark = format_, reading.remark
        tally.unit = "sentence" if reading.layout is Layout.SENTENCES else "message"
        self.layouts[reading.layout] += self.data.tell() - start
        self.files.append(before)
        self.private |= bool(private)

    def _add_batch(
        self, labels: Sequence[str], texts: list[str], withheld: Counter[str], scrubbed: bool
    ) -> int:
        """Returns how many messages were skipped."""
        # All are named before any is chosen, so that choosing does not change who Person 1 is.
        names = {it: self.speakers.name(it) for it in dict.fromkeys(compress(labels, texts))}
        chosen = {it for it, name in names.items() if not self._left_out.includes(it, name)}
        if wanted := self._options.allowed.get(SPEAKER):
            chosen = {it for it in chosen if wanted & {plain(it), plain(names[it])}}
        if len(chosen) < len(names):
            texts = [text if it in chosen else "" for it, text in zip(labels, texts, strict=True)]
        if scrubbed:
            texts = [without_contacts(text, withheld) for text in texts]
        heard = list(compress(labels, texts))
        numbers = {label: self.speakers.number(names[label]) for label in dict.fromkeys(heard)}
        self.said_by.extend(map(numbers.__getitem__, heard))
        self.data.write(BOUNDARY.join([*map(str.encode, filter(None, texts)), b""]))
        return len(texts) - len(heard)

    def _why_none(self, tally: _Tally) -> str:
        if not self._options.where:
            return f"has no messages. {tally.withheld}".strip()
        cause = "has no messages that --where selects."
        return f"{cause} {self.speakers.listing}" if SPEAKER in self._options.allowed else cause
