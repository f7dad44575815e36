"""Gathering each file's messages, and saying what was read."""

import io
from array import array
from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import compress, groupby, islice, repeat

from engine.errors import PrattleError
from engine.models.records import Layout
from engine.text.contacts import without_contacts
from engine.text.stream import BOUNDARY
from training.corpus import formats, sources
from training.corpus.cleaning import cleaned, without_commands
from training.corpus.errors import NoText, Unreadable
from training.corpus.formats import refusals
from training.corpus.formats.reading import File, Genre, Label, Reading, unsigned
from training.corpus.limits import Reporter
from training.corpus.options import SPEAKER, ReadOptions
from training.corpus.privacy import is_private
from training.corpus.unpacking import Document

_BATCH = 1000  # messages


@dataclass(frozen=True)
class Gathered:
    """The messages of one file."""

    data: bytes
    labels: "array[int]"  # for each message, the number of its label
    layout: Layout
    private: bool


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
        counts = [_counted(number, noun) for noun, number in self.left_out.items()]
        return f"Left out: {', '.join(counts)}." if counts else ""


def _counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 'es' if noun.endswith('s') else 's'}"


class Gatherer:
    def __init__(self, options: ReadOptions, reporter: Reporter) -> None:
        self._options, self._say, self._allowance = options, reporter.say, reporter.allowance
        self.files: list[Gathered] = []
        self.labels: dict[Label, int] = {}

    def add_source(self, source: str) -> None:
        before = len(self.files)
        found = sources.documents(source)
        for name, group in groupby(found, lambda it: it.export.name if it.export else it.name):
            self._add_group(name, group)
        if len(self.files) == before:
            raise PrattleError(f"{sources.short_name(source)} holds no text to learn from.")

    def _add_group(self, name: str, group: Iterable[Document]) -> None:
        """An export may have thousands of files, and gets one line."""
        tally, excuse, others = _Tally(), "", 0
        for document in group:
            others = len(document.export.others) if document.export else 0
            try:
                with self._allowance(document.name, len(document.data)):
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
        if not document.data or document.data.isspace():
            raise NoText("is empty.")
        refusals.check_binary(document.data)
        file = File(document.data, self._options, document.suffix, document.export)
        try:
            if self._options.raw:
                self._add_raw(document.name, file)
            else:
                self._add_messages(formats.read(file), _hides_a_chat(file), tally)
        except UnicodeError:
            encoding = self._options.encoding or "text"
            raise Unreadable(
                f"is not valid {encoding}. Name its encoding with --encoding."
            ) from None
        except RecursionError:
            raise Unreadable("is nested too deeply. Save its text as plain text or CSV.") from None

    def _add_raw(self, name: str, file: File) -> None:
        if formats.is_binary(file):
            raise NoText("is a document, not text. Leave out --raw.")
        blocks, data = iter(partial(file.text.open(newline="").read, 1 << 20), ""), io.BytesIO()
        if size := sum(data.write(block.encode()) for block in blocks):
            data.write(BOUNDARY)
            private = bool(_hides_a_chat(file))
            self.files.append(Gathered(data.getvalue(), array("i"), Layout.RAW, private))
        self._say(f"Read {name}: one continuous text, {file.text.label}, {size:,} bytes.")

    def _add_messages(self, reading: Reading, private: bool | None, tally: _Tally) -> None:
        """Unless it is known whether they are `private`, the first of them tell."""
        by_field = self._options.allowed.keys() - {SPEAKER}
        if by_field and not reading.has_fields:
            raise NoText(f"is {reading.format}, so --where knows only speaker=NAME.")
        data, numbers, messages = io.BytesIO(), array("i"), iter(reading.messages)
        while batch := list(islice(messages, _BATCH)):
            labels, said = zip(*batch, strict=True)
            if private is None or any(labels):
                private = private or is_private(reading.genre, batch)
            texts = cleaned(said)
            for label in dict.fromkeys(compress(labels, texts)):  # even if it is all withheld
                self.labels.setdefault(label, len(self.labels))
            if reading.genre is Genre.CHAT:
                texts = without_commands(texts)
            if private or self._options.private or reading.genre is Genre.POSTS:
                texts = list(map(without_contacts, texts, repeat(reading.left_out)))
            kept = list(map(self.labels.__getitem__, compress(labels, texts)))
            numbers.fromlist(kept)
            data.write(BOUNDARY.join([*map(str.encode, filter(None, texts)), b""]))
            tally.skipped += len(texts) - len(kept)
        tally.left_out += reading.left_out
        if not numbers:
            cause = "has no messages that --where selects." if by_field else "has no messages."
            raise NoText(f"{cause} {tally.withheld}".strip())
        tally.format, tally.remark = (
            reading.format,
            f"{reading.remark} {reading.afterword()}".strip(),
        )
        tally.kept += len(numbers)
        tally.unit = "sentence" if reading.layout is Layout.SENTENCES else "message"
        self.files.append(Gathered(data.getvalue(), numbers, reading.layout, bool(private)))


def _hides_a_chat(file: File) -> bool | None:
    """For a file that is read otherwise on request: whether its own reader finds it private."""
    options = file.options
    if not options.overrules:
        return None
    own = replace(file, options=ReadOptions(field=options.field, encoding=options.encoding))
    with suppress(Unreadable):
        reading = formats.read(own)
        return is_private(reading.genre, list(islice(reading.messages, _BATCH)))
    if formats.is_binary(file):
        return None
    return is_private(Genre.WRITING, list(unsigned(own.sample))) or None
