"""Which reader a text gets. What it holds decides, and its suffix only settles doubts."""

import io
import re
from dataclasses import replace
from functools import partial

from training.corpus.formats import (
    fortunes,
    json_streams,
    jsons,
    logs,
    lyrics,
    pages,
    refusals,
    scripts,
    subtitles,
    tables,
    text,
    wiki,
)
from training.corpus.formats.reading import Opener, Reading
from training.corpus.formats.text import Lines
from training.corpus.options import ReadOptions
from training.corpus.prose import paragraphs
from training.corpus.unpacking import Document

_HEAD = 1 << 16
_TABLES, _JSONS = (".csv", ".tsv", ".tab"), (".json", ".jsonl", ".ndjson")
_PAGES, _MARKDOWNS = (".html", ".htm", ".xhtml"), (".md", ".markdown", ".mdx")
_WIKI = re.compile(r"\s*(<\?xml[^>]*>\s*)?<mediawiki\b")
_HTML = re.compile(
    r"(?is)\s*(?:(?><\?xml.*?>|<!--.*?-->)\s*)*<(?:!doctype html|html|head|body)[\s>]"
)
_MARKDOWN_SIGNS = [
    re.compile(sign)
    for sign in (
        r"\n#{1,6} \S",
        r"\]\([^\s()]+[ )]",
        r"\n```",
        r"\*\*\w[^*\n]*\*\*",
        r"\n---\n[\w-]+: ",
    )
]
_ANY_MARK = re.compile(r"[*_`<\[|&\\#]")
_MARKED_LINE = re.compile(r"\n *(?:[>*+|-] |\d+\. |===|---)")


def read(document: Document, open_text: Opener, options: ReadOptions) -> Reading:
    head, suffix = open_text().read(_HEAD), document.suffix
    if not options.split:
        refusals.check_head(head)
    if _WIKI.match(head):
        return wiki.read(open_text)
    if suffix in _JSONS or _holds_json(suffix, head, open_text, options):
        return jsons.read(open_text, options, document.export)
    if suffix in _TABLES or options.field or (not options.split and tables.looks_like(head)):
        return tables.read(open_text, options)
    if options.split:
        return text.read(Lines(open_text()), options.split)
    return (
        subtitles.read(open_text, head)
        or _read_page(suffix, head, open_text, options)
        or logs.read(open_text, head)
        or _read_markdown(suffix, head, open_text, options)
        or _read_form(lines := Lines(open_text()))
        or text.read(lines, None)
    )


def read_paragraphs(name: str, content: str, options: ReadOptions) -> Reading:
    """The text of a page or a document, which may be a play or a chat as well as a book."""
    lines = Lines(content.split("\n"), name)
    if options.split:
        return text.read(lines, options.split)
    if reading := logs.read(partial(io.StringIO, content), content[:_HEAD]) or _read_form(lines):
        return replace(reading, format=f"{name}, {reading.format}")
    return text.prose(name, paragraphs(lines))


def _holds_json(suffix: str, head: str, open_text: Opener, options: ReadOptions) -> bool:
    if not json_streams.START.match(head) or (options.split and not options.field):
        return False
    return suffix not in (".txt", *_MARKDOWNS, *_TABLES) or json_streams.begins_well(open_text)


def _read_page(suffix: str, head: str, open_text: Opener, options: ReadOptions) -> Reading | None:
    if not (_HTML.match(head) or (suffix in _PAGES and re.search(r"</\w+>|<(?:p|br)\b", head))):
        return None
    refusals.check_page(html := open_text().read())
    return read_paragraphs("HTML", pages.html_text(html), options)


def _read_markdown(
    suffix: str, head: str, open_text: Opener, options: ReadOptions
) -> Reading | None:
    """Chat lines have Markdown's signs too, but not its blank lines."""
    signs = [len(sign.findall("\n" + head)) for sign in _MARKDOWN_SIGNS]
    blocks, lines = head.count("\n\n"), head.count("\n")
    is_spaced = blocks > 0.1 * lines
    if suffix in _MARKDOWNS:
        marked = sum(signs) + len(_MARKED_LINE.findall("\n" + head))
        is_markdown = marked > 0.1 * lines or (is_spaced and bool(marked or _ANY_MARK.search(head)))
    else:
        is_markdown = is_spaced and sum(map(bool, signs)) > 1 and sum(signs) > 0.15 * blocks
    if not is_markdown:
        return None
    return read_paragraphs("Markdown", pages.markdown_text(open_text().read()), options)


def _read_form(lines: Lines) -> Reading | None:
    """Nothing if the lines are plain."""
    if not (reading := fortunes.read(lines) or scripts.read(lines) or lyrics.read(lines)):
        refusals.check_plain(lines.sample)
    return reading
