"""The marks that platforms put in messages, and the text without them."""

import html
import re

CODE = re.compile(
    r"[)\]}]+[,;:]?$|.*(?:[{\[]|\w\(|[\w\]]\(.*\)[:,;]?)$|[\w.\[\]'\"-]+ ?[+:]?= ?\S"
    r"""|[\w-]+: \S+;$|["'][\w-]+["']: |(?:import|from|const|var) [\w.]+(?:$| = | as | import )"""
)
"""Matches a line of a program."""
_DIRECTION_MARKS = re.compile("[\u200e\u200f\u202a-\u202e\u2066-\u2069]")
_ENTITY = re.compile(r"&#?\w+;")
_QUOTED = re.compile(r"^>>> (?s:.*)|^> .*\n?", re.MULTILINE)
_CODE_BLOCK = re.compile(r"```.*?```", re.DOTALL)
_EMPHASIS = re.compile(
    r"(?<![\w\\*])(\*{1,3}|_{1,2}|~~?|`)(?![\s*_])(.{1,500}?)(?<![\s\\*_])\1(?![\w*])"
)
_LABELLED_LINK = re.compile(r"\[([^\[\]\n]*)\]\(<?((?:\w+:|/)(?:[^()\s]|\([^()\s]*\))*)[^()\n]*\)")
_MARKED = re.compile(r"[*_~`\\#\]]")
_HEADING = re.compile(r"^(?:#{1,6}|-#) ", re.MULTILINE)
_ESCAPED = re.compile(r"\\([*_~`#>^\[\]().-])")
_WITH_A_HOLE = re.compile(r"(?<![^.!?\n])[^.!?\n\0]*+\0[^.!?\n]*[.!?]*")


def without_direction_marks(text: str) -> str:
    return text if text.isascii() else _DIRECTION_MARKS.sub("", text)


def without_entities(text: str) -> str:
    """Only those with their semicolon, so that `this&not that` stays."""
    return _ENTITY.sub(lambda entity: html.unescape(entity[0]), text) if "&" in text else text


def without_quotes(text: str) -> str:
    return _QUOTED.sub("", text) if "> " in text else text


def without_spoilers(text: str, spoiler: re.Pattern[str]) -> str:
    """The rest of its sentence goes too, which would have a hole."""
    holed, count = spoiler.subn("\0", text)
    return _WITH_A_HOLE.sub("", holed) if count else text


def chat_markdown(text: str) -> str:
    """A link's address is set beside its label, to be left out and counted like any other."""
    text = without_quotes(text)
    if _MARKED.search(text):
        text = _LABELLED_LINK.sub(_label_and_address, _CODE_BLOCK.sub("", text))
        text = _EMPHASIS.sub(r"\2", _EMPHASIS.sub(r"\2", _HEADING.sub("", text)))  # one in another
        text = _ESCAPED.sub(r"\1", text)
    return text


def _label_and_address(link: re.Match[str]) -> str:
    return link[1] if link[2].startswith("/") else f"{link[1]} <{link[2]}>"
