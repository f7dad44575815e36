"""HTML as plain paragraphs: no headings, menus, code, notes or tables of figures."""

import re

from engine.text.endings import SENTENCE_END
from training.corpus.formats import html_text, refusals
from training.corpus.formats.labels import NAME
from training.corpus.formats.reading import File

_SUFFIXES = (".html", ".htm", ".xhtml")
_START = re.compile(
    r"(?is)\s*(?:(?><\?xml.*?>|<!--.*?-->)\s*)*<(?:!doctype html|html|head|body)[\s>]"
)
_NOT_PROSE = (
    "head, script, style, noscript, template, svg, math, iframe, nav, header, footer, aside, "
    "button, select, textarea, label, pre, figcaption, caption, rt, rp, sup:has(a), "
    "h1, h2, h3, h4, h5, h6, [hidden], [aria-hidden=true], [role=navigation]"
)


def is_own(file: File) -> bool:
    is_tagged = file.suffix in _SUFFIXES and re.search(r"</\w+>|<(?:p|br)\b", file.head)
    return bool(_START.match(file.head) or is_tagged) and not file.options.split


def read(file: File) -> File:
    html = file.open().read()
    if not file.options.format:
        refusals.check_page(html)
    return file.inner("HTML", text_of(html))


def text_of(html: str) -> str:
    """Paragraphs, parted by blank lines."""
    page = html_text.parse(html)
    typed = "\n\n".join(block.text() for block in page.css("pre:not(:has(code))"))
    if page.body and len(typed) > 0.8 * len(page.body.text()):  # a text file in a page's clothes
        return typed
    for row in page.css("tr"):
        cells = [cell for cell in row.iter() if cell.tag in ("td", "th")]
        if len(cells) == 2 and re.fullmatch(NAME, name := cells[0].text().strip().rstrip(":")):
            cells[0].attrs["hidden"] = ""
            if speech := cells[1].first_child:
                speech.insert_before(f"{name}: ")
    for cell in page.css("td, th"):
        if not SENTENCE_END.search(cell.text()):
            cell.attrs["hidden"] = ""
    for item in page.css("li:has(a)"):
        if item.text(strip=True) == "".join(link.text(strip=True) for link in item.css("a")):
            item.attrs["hidden"] = ""  # a menu, or a table of contents
    return html_text.paragraphs(page, _NOT_PROSE)
