"""Sources in, corpus out: decoding, choosing a reader, and saying what was read."""

import io
import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import TextIO

import chardet

from engine.errors import PrattleError
from engine.models.records import Layout, Origin
from engine.text.stream import BOUNDARY
from training.corpus import Corpus, digest, sources
from training.corpus.readers import jsons, tables, text, wiki
from training.corpus.readers.reading import NoText, Opener, Reading, ReadOptions, Unreadable
from training.corpus.sources import Document

_TABLES, _JSONS = (".csv", ".tsv", ".tab"), (".json", ".jsonl", ".ndjson")
_WIKI = re.compile(r"\s*(<\?xml[^>]*>\s*)?<mediawiki\b")
_JSON = re.compile(r'\s*(\[\s*)?\{\s*"[^"\n]*"\s*:|\s*\[\s*"')
# Marks that joined and ancient files leave behind, the no-break space of text copied from the web,
# and the characters that Windows and the JIS standard read differently from the same bytes.
_REPAIRS = dict.fromkeys("\0\x1a\ufeff", "") | dict(zip("\xa0－～∥￠￡￢", " −〜‖¢£¬", strict=True))
_REPAIRABLE = re.compile(f"[{''.join(_REPAIRS)}]")


def load(names: Sequence[str], options: ReadOptions, say: Callable[[str], None]) -> Corpus:
    for condition in options.where:
        if "=" not in condition:
            raise PrattleError("--where takes FIELD=VALUE, as in --where author=ada.")
    data = io.BytesIO()
    layouts: Counter[Layout] = Counter()
    for source in names:
        before = data.tell()
        for document in sources.documents(source):
            start = data.tell()
            try:
                layout, summary = _read(document, options, data)
            except Unreadable as error:
                if document.named or not isinstance(error, NoText):
                    raise PrattleError(f"{document.name} {error}") from None
                say(f"Skipped {document.name}: it {error}")
            else:
                layouts[layout] += data.tell() - start
                say(f"Read {document.name}: {summary}")
        if data.tell() == before:
            raise PrattleError(f"{sources.short_name(source)} holds no text to learn from.")
    whole = data.getvalue()
    text_digest = digest(whole)
    # Standard input has no place, so only the same text counts as the same source.
    places = sorted(text_digest if name == sources.STDIN else _place(name) for name in names)
    chosen = digest(repr((places, options.field, options.where)).encode())
    origin = Origin(names=tuple(map(sources.short_name, names)), places=chosen, text=text_digest)
    return Corpus(whole, layouts.most_common(1)[0][0], origin)


def _place(source: str) -> str:
    return source if sources.is_url(source) else str(Path(source).resolve())


def _read(document: Document, options: ReadOptions, out: io.BytesIO) -> tuple[Layout, str]:
    """Write a document's messages. Returns their layout, and a line on what was read."""
    if not document.data.strip():
        raise NoText("is empty.")
    found = chardet.detect(document.data, max_bytes=len(document.data), prefer_superset=True)
    encoding = options.encoding or found["encoding"]
    if encoding is None:
        raise NoText(f"is not text ({found['mime_type']}). Save it as plain text, CSV or JSON.")

    def open_text() -> TextIO:
        newline = "" if options.raw else None
        return io.TextIOWrapper(io.BytesIO(document.data), encoding, newline=newline)

    label = "ASCII" if document.data.isascii() and encoding == "Windows-1252" else encoding
    try:
        if options.raw:
            blocks = iter(partial(open_text().read, 1 << 20), "")
            size = sum(out.write(block.encode()) for block in blocks)
            out.write(BOUNDARY if size else b"")
            return Layout.RAW, f"one continuous text, {label}, {size:,} bytes."
        reading = _reading(document.suffix, open_text, options)
        kept = skipped = 0
        for message in reading.messages:
            if clean := _clean(message):
                out.write(clean.encode() + BOUNDARY)
                kept += 1
            else:
                skipped += 1
    except LookupError:
        raise PrattleError(f"There is no encoding {encoding}. Try utf-8 or cp1252.") from None
    except UnicodeError:
        raise Unreadable(f"is not valid {encoding}. Name its encoding with --encoding.") from None
    if not kept:
        raise NoText("has no messages" + (" that --where selects." if options.where else "."))
    noun = "sentences" if reading.layout is Layout.SENTENCES else "messages"
    return reading.layout, f"{reading.format}, {label}; {kept:,} {noun} kept, {skipped:,} skipped."


def _reading(suffix: str, open_text: Opener, options: ReadOptions) -> Reading:
    """The suffix decides; where it says nothing, the first lines do."""
    head = open_text().read(4096)
    unknown = suffix not in (*_TABLES, *_JSONS, ".txt", ".md") and not options.split
    if _WIKI.match(head):
        return wiki.read(open_text)
    if suffix in _JSONS or ((unknown or options.field) and _JSON.match(head)):
        return jsons.read(open_text, options)
    if suffix in _TABLES or options.field or (unknown and tables.looks_like(open_text)):
        return tables.read(open_text, options)
    if options.where:
        raise NoText("is plain text, which has no fields for --where.")
    return text.read(open_text, options.split)


def _clean(message: str) -> str:
    if not (message.isascii() and message.isprintable()):
        message = _REPAIRABLE.sub(lambda found: _REPAIRS[found[0]], message.replace("\r\n", "\n"))
        message = unicodedata.normalize("NFC", message)
    return message.strip()
