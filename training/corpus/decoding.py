"""A document's bytes as text."""

import io
from dataclasses import dataclass
from typing import TextIO

import chardet

from engine.errors import PrattleError
from training.corpus.cleaning import IRC_STYLES, without_colours
from training.corpus.errors import NoText

# Colour codes are control bytes, and would make a log look like a binary file.
_STYLES_AS_SPACES = bytes.maketrans(IRC_STYLES.encode(), b" " * len(IRC_STYLES))


@dataclass(frozen=True)
class Text:
    data: bytes
    encoding: str
    label: str  # for the user: how the document was encoded

    def open(self, newline: str | None = None) -> TextIO:
        return io.TextIOWrapper(io.BytesIO(self.data), self.encoding, newline=newline)


def check_encoding(name: str) -> None:
    try:
        "".encode(name)
    except (LookupError, ValueError):
        raise PrattleError(f"There is no encoding {name}. Try utf-8 or cp1252.") from None


def decode(data: bytes, encoding: str | None, *, keep_colours: bool) -> Text:
    coloured = any(code in data for code in b"\x1b" + IRC_STYLES.encode())
    masked = data.translate(_STYLES_AS_SPACES).replace(b"\x1b[", b" [") if coloured else data
    if not encoding:
        found = chardet.detect(masked, max_bytes=len(masked), prefer_superset=True)
        if not (encoding := found["encoding"]):
            raise NoText(f"is not text ({found['mime_type']}). Save it as plain text, CSV or JSON.")
    label = "ASCII" if encoding == "Windows-1252" and data.isascii() else encoding
    text = Text(data, encoding, label)
    if keep_colours or not coloured:
        return text
    uncoloured = io.BytesIO()
    uncoloured.writelines(without_colours(line).encode() for line in text.open())
    return Text(uncoloured.getvalue(), "utf-8", label)
