"""The text of some HTML."""

import re
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from selectolax.lexbor import LexborHTMLParser

_BLOCKS = "p, div, li, dt, dd, td, th, blockquote, section, article, center, hr, ul, ol"
_NEW_LINE, _NEW_PARAGRAPH = "\u2028", "\u2029"  # the page's own line breaks mean nothing
_EMPTY = re.compile(r"<(?!br\b)(\w+)\b([^<>]*)(?<=[\s\"'\w])/>")  # XHTML's, which HTML leaves open


def parse(html: str) -> "LexborHTMLParser":
    from selectolax.lexbor import LexborHTMLParser

    return LexborHTMLParser(_EMPTY.sub(r"<\1\2></\1>", html))


def paragraphs(page: "LexborHTMLParser", unwanted: str) -> str:
    """Parted by blank lines, without what the `unwanted` selector finds."""
    for node in page.css(_BLOCKS):
        node.insert_before(_NEW_PARAGRAPH)
        node.insert_after(_NEW_PARAGRAPH)
    for node in page.css("br"):
        node.insert_before(_NEW_LINE)
    for node in reversed(page.css(unwanted)):  # the innermost first
        node.decompose()
    body = page.css_first("main") or page.body
    blocks = (
        "\n".join(" ".join(line.split()) for line in block.split(_NEW_LINE)).strip()
        for block in (body.text() if body else "").split(_NEW_PARAGRAPH)
    )
    return "\n\n".join(filter(None, blocks))
