"""Links, e-mail addresses and phone numbers, which a bot that speaks in public must not learn."""

import re
from collections import Counter

from engine.text.tokens import CUSTOM_EMOJI

_COMMON_DOMAINS = "com|org|net|edu|gov|info|io|gg|tv|app|dev|xyz|uk|de|fr|nl|ru|br|jp|ca|au|eu|ch"
_HOST = r"(?:[a-z\d-]{1,63}\.){1,8}"
_EMAIL = r"(?:mailto:|@)?(?<![\w.+%-])[\w.+%'-]{1,64}+@[\w-]+(?:\.[\w-]+)*\.[^\W\d_]{2,}"
_LINK = (
    r"(?<![a-z\d.-])(?:[a-z]{2,12}://|www\.(?=\w)"
    rf"|(?<!\w/){_HOST}(?:[a-z]{{2,12}}/(?=\w)|(?-i:{_COMMON_DOMAINS}|COM|ORG)\b))"
    r"""(?:[^\s<>()]|\([^\s<>()]*+\)?)*(?<![.,;:!?'"”\]])"""
)
_DASHES = "\\-‐‑–"
_NUMBER = (
    r"(?:tel:|@|(?<![a-z\d_#$€£])(?<!\d[:.]))"
    rf"(?:\(?\+ ?|\()?\d(?:(?:\)? ?[{_DASHES}/] ?|\)?[ .\u202f]?\(?)\d){{6,}}(?![a-z\d_%]|:\d)"
)
_CONTACT = re.compile(
    rf" ?(?:(?P<emoji>{CUSTOM_EMOJI})|(?P<email>{_EMAIL})|(?P<link>{_LINK})|(?P<phone>{_NUMBER}))",
    re.IGNORECASE,
)
_HINT = re.compile(r"[@.:\d](?:(?<=@)|(?<=\.)[A-Za-z]{2}|//|(?<=\d)\d)")  # spares most messages
_YEAR, _DAY = r"(?:1\d|20)\d\d", r"[0-3]?\d"
_DATE = rf"(?:{_YEAR}[./-]{_DAY}[./-]{_DAY}|{_DAY}[./-]{_DAY}[./-]{_YEAR})"
_NOT_A_PHONE = re.compile(
    rf"{_DATE}(?: ?[{_DASHES}] ?{_DATE})?"
    rf"|{_YEAR}(?:[ /{_DASHES}]+{_YEAR})+"
    r"|[1-9]\d{0,2}(?:[ .\u202f]?\d{3})?(?:[ .\u202f]?000)+"  # a round amount
    r"|[1-9]?\d\.\d+|\d+\.\d\d"  # a fraction or a price
    rf"|\d\d?[.]\d\d ?[{_DASHES}] ?\d\d?[.]\d\d"  # from one time to another
    rf"|[1-9]\d*00 ?[{_DASHES}] ?\d{{1,3}}00"  # from one amount to another
    r"|\d(?:\D+\d){3}.*"  # counting
)
_EMPTIED_BRACKETS = re.compile(r" ?(?:\(\s*\)|<\s*>|\[\s*\])")
_NAMES = {"email": "e-mail address", "link": "link", "phone": "phone number"}


def without_contacts(text: str, found: Counter[str], *, keep_links: bool = False) -> str:
    """The rest of the text. What is taken out is counted in `found`."""
    if not _HINT.search(text):
        return text

    def take_out(match: re.Match[str]) -> str:
        kind = str(match.lastgroup)
        harmless = kind == "phone" and _NOT_A_PHONE.fullmatch(match[kind].lstrip("("))
        if harmless or kind == "emoji" or (kind == "link" and keep_links):
            return match[0]
        found[_NAMES[kind]] += 1
        return ""

    if (rest := _CONTACT.sub(take_out, text)) == text:
        return text
    rest = _EMPTIED_BRACKETS.sub("", rest).strip()
    return rest if rest.strip(" \n.,;:!?()-") else ""
