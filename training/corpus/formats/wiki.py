"""MediaWiki XML: the prose of its articles, and none of its markup.

Where removing markup would leave a hole in a sentence (a formula, a template), the sentence goes.
"""

import html
import re
from collections.abc import Iterator
from typing import cast
from xml.etree.ElementTree import Element, ParseError, XMLPullParser

from engine.models.records import Layout
from training.corpus.errors import Unreadable
from training.corpus.formats.reading import File, Reading, unsigned
from training.corpus.prose import sentences

_HOLE = "\0"
_COMMENTS_AND_NOTES = re.compile(
    r"<(?:!--.*?(?:-->|\Z)|ref\b[^<>]*?(?:/>|>.*?(?:</ref>|\Z)))", re.S | re.I
)
_NOT_PROSE = re.compile(
    r"<(math|table|gallery|pre|source|syntaxhighlight|timeline|nowiki|code|tt|su[bp])\b.*?(?:</\1>|\Z)",
    re.S | re.I,
)
_NESTING = re.compile(r"\{\{|\}\}|\[\[(?i:image|file):|\[\[|\]\]|\n[: ]*\{\||\n *\|\}(?!\})")
_OPENERS = {"}}": "{{", "]]": "[[", "|}": "{|"}
_HARMLESS_HOLES = re.compile(rf"{_HOLE}(?:(?<![^\n.,;!?\"]{_HOLE})[{_HOLE}]*)")
_OTHER_LINK = re.compile(r"\[\[ ?[A-Za-z-]{2,12}:[^ \[\]][^\[\]]*\]\]")  # categories, languages
_LINK = re.compile(r"\[\[(?:[^\[\]|]*\|)?([^\[\]|]*)\]\]")
_WEB_LINK = re.compile(r"\[(?:https?|ftp)://[^\s\]]*\s*([^\]\n]*)\]")
_STYLE = re.compile(r"'{2,5}|</?[A-Za-z][^<>\n]*>")
_LEFTOVER = re.compile(rf"[{_HOLE}\[\]{{}}|<>=\\]|''|__|&#?\w+;|://|\(\W*\)|\( ?[,;]")
_LOOSE_STOP = re.compile(r" +(?=[.,;](?: |$))")
_NOT_A_PARAGRAPH = tuple("*#:;=|!-_ ")


def is_own(file: File) -> bool:
    return bool(re.match(r"\s*(<\?xml[^>]*>\s*)?<mediawiki\b", file.head))


def read(file: File) -> Reading:
    messages = (sentence for text in _articles(file) for sentence in prose(text))
    return Reading("MediaWiki XML", Layout.SENTENCES, unsigned(messages))


def prose(wikitext: str) -> Iterator[str]:
    """An article's sentences, with an empty one for each that was dropped."""
    text = _NOT_PROSE.sub(_HOLE, _COMMENTS_AND_NOTES.sub("", wikitext))
    text = _HARMLESS_HOLES.sub("", _without_blocks("\n" + text))
    lines = (line for line in text.split("\n") if line and not line.startswith(_NOT_A_PARAGRAPH))
    text = _LINK.sub(lambda link: link[1], _OTHER_LINK.sub("", "\n".join(lines)))
    text = html.unescape(_STYLE.sub("", _WEB_LINK.sub(lambda link: link[1], text)))
    for sentence in sentences(map(str.strip, text.replace("\xa0", " ").split("\n"))):
        whole = (
            sentence.rstrip("\"')”").endswith((".", "!", "?", "。")) and not sentence[0].islower()
        )
        if not whole or sentence[0] in ".,;:*#)" or _LEFTOVER.search(sentence):
            yield ""
        else:
            yield (
                _LOOSE_STOP.sub("", sentence) if " ." in sentence or " ," in sentence else sentence
            )


def _without_blocks(text: str) -> str:
    """Put a hole for each template, table and picture, however they nest."""
    kept, start = [], 0
    opened: list[str] = []
    for mark in _NESTING.finditer(text):
        symbol = mark[0].lstrip("\n: ")[:2]
        if symbol not in _OPENERS:
            if not opened and mark[0] != "[[":
                kept += [text[start : mark.start()], "\n" if symbol == "{|" else _HOLE]
            if opened or mark[0] != "[[":
                opened.append(symbol)
        elif _OPENERS[symbol] in opened[-8:]:
            while opened.pop() != _OPENERS[symbol]:
                pass
            start = mark.end()
    return "".join(kept) + ("" if opened else text[start:])


def _articles(file: File) -> Iterator[str]:
    """The latest text of each article. A dump that is cut off just ends early."""
    parser: XMLPullParser[Element] = XMLPullParser(["end"])
    stream, namespaces = file.open(), set()
    try:
        while block := stream.read(1 << 20):
            parser.feed(block)
            for _, element in cast(Iterator[tuple[str, Element]], parser.read_events()):
                tag = element.tag.rpartition("}")[2]
                if tag == "namespace":
                    namespaces.add(element.text)
                elif tag == "page":
                    space, colon, _ = element.findtext("{*}title", "").partition(":")
                    text = element.findtext("{*}revision[last()]/{*}text", "")
                    is_article = element.findtext("{*}ns", "0") == "0"
                    is_article &= not (colon and space in namespaces)
                    yield text if is_article and not text.lstrip().startswith("#") else ""
                    element.clear()
    except ParseError as error:
        raise Unreadable(f"is damaged XML ({error}).") from None
