"""HTML and Markdown as plain paragraphs: no headings, menus, code, notes or tables of figures."""

import re
from typing import TYPE_CHECKING

from engine.text.endings import SENTENCE_END
from training.corpus.formats.reading import Unreadable

if TYPE_CHECKING:
    from selectolax.lexbor import LexborHTMLParser

MAX_DEPTH = 500
_NOT_PROSE = (
    "head, script, style, noscript, template, svg, math, iframe, nav, header, footer, aside, "
    "button, select, textarea, label, pre, figcaption, caption, rt, rp, sup:has(a), "
    "h1, h2, h3, h4, h5, h6, [hidden], [aria-hidden=true], [role=navigation]"
)
_BLOCKS = "p, div, li, dt, dd, td, th, blockquote, section, article, center, hr, ul, ol"
_NEW_LINE, _NEW_PARAGRAPH = "\u2028", "\u2029"  # the page's own line breaks mean nothing
_CONTAINER = re.compile(
    r"(?i)<(/?)(?:div|span|section|article|blockquote|[ou]l|table|[biu]|em|strong)(?=[\s>])"
)
_FRONT_MATTER = re.compile(r"\A\s*(---|\+\+\+)\n[\w-]+ ?[:=].*?\n(?:\1|\.\.\.)\s*$", re.S | re.M)
_NOTES_AND_TEMPLATES = re.compile(r"^\[\^[^\]\n]+\]:.*|\[\^[^\]\n]+\]|\{[{%][^{}\n]*[%}]\}", re.M)


def html_text(html: str) -> str:
    """Paragraphs, parted by blank lines."""
    page = _parse(html)
    typed = "\n\n".join(block.text() for block in page.css("pre:not(:has(code))"))
    if page.body and len(typed) > 0.8 * len(page.body.text()):  # a text file in a page's clothes
        return typed
    for cell in page.css("td, th"):
        if not SENTENCE_END.search(cell.text()):
            cell.attrs["hidden"] = ""
    for item in page.css("li:has(a)"):
        if item.text(strip=True) == "".join(link.text(strip=True) for link in item.css("a")):
            item.attrs["hidden"] = ""  # a menu, or a table of contents
    return _text(page, _NOT_PROSE)


def markdown_text(markdown: str) -> str:
    from markdown_it import MarkdownIt

    parser = MarkdownIt("commonmark", {"maxNesting": 100}).enable(["table", "strikethrough"])
    body = _FRONT_MATTER.sub("", markdown.replace("\0", ""))
    return html_text(parser.render(_NOTES_AND_TEMPLATES.sub("", body)))


def post_text(html: str) -> str:
    """A post's own words."""
    return _text(_parse(html), "blockquote, .quote-inline, script, style")


def _parse(html: str) -> "LexborHTMLParser":
    from selectolax.lexbor import LexborHTMLParser

    depth = 0
    for closing in _CONTAINER.findall(html):  # before parsing, which slows with the depth
        if (depth := max(0, depth + (-1 if closing else 1))) > MAX_DEPTH:
            raise Unreadable(f"is nested more than {MAX_DEPTH} deep.")
    return LexborHTMLParser(html)


def _text(page: "LexborHTMLParser", unwanted: str) -> str:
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
