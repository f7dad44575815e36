"""One spelling for each text, without the codes that only a terminal or an old editor wants."""

import re
import unicodedata

IRC_STYLES = "\x02\x03\x0f\x11\x16\x1d\x1e\x1f"
_COLOURS = re.compile(rf"\x1b\[[\d;:?]*[A-Za-z]|\x03(?:\d\d?(?:,\d\d?)?)?|[{IRC_STYLES}]")
# Marks that joined and ancient files leave behind, the no-break space of text copied from the web,
# and the characters that Windows and the JIS standard read differently from the same bytes.
_REPAIRS = dict.fromkeys("\0\x1a\ufeff", "") | dict(zip("\xa0－～∥￠￡￢", " −〜‖¢£¬", strict=True))
_REPAIRABLE = re.compile(f"[{''.join(_REPAIRS)}]")


def clean(text: str) -> str:
    if not text.isprintable():
        text = without_colours(text.replace("\r\n", "\n"))
    elif text.isascii():
        return text.strip()
    text = _REPAIRABLE.sub(lambda found: _REPAIRS[found[0]], text)
    return unicodedata.normalize("NFC", text).strip()


def without_colours(text: str) -> str:
    return _COLOURS.sub("", text)
