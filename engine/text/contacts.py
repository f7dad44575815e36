"""Links, e-mail addresses and phone numbers, which a bot must not pass on in public."""

import re
from collections import Counter
from functools import cache

from engine.text.tokens import CUSTOM_EMOJI

_COMMON_DOMAINS = "edu|gov|info|io|gg|tv|app|dev|xyz|uk|de|fr|nl|ru|br|jp|ca|au|eu|ch"
_HOST = r"(?:[a-z\d-]{1,63}\.){1,8}"
_EMAIL = r"(?:mailto:|@)?(?<![\w.+%-])[\w.+%'-]{1,64}+@[\w-]+(?:\.[\w-]+)*\.[^\W\d_]{2,}"
_LINK = (
    r"(?:(?<![a-z\d])(?:[a-z]{2,12}://|www\.(?=\w))"
    rf"|(?<![a-z\d])(?<![a-z\d][./-]){_HOST}"
    rf"(?:[a-z]{{2,12}}/(?=[^\s/])|(?:com|org|net|(?-i:{_COMMON_DOMAINS}))\b))"
    r"""(?:[^\s<>()]|\([^\s<>()]*+\)?)*(?<![.,;:!?'"”\]])"""
)
_DASHES = "\\-‐‑‒–—―−"
_NEXT_DIGIT = rf"(?:\)? ?[{_DASHES}/] ?|\)?[ .\u202f]?\(?)\d"
_NUMBER = (  # a long one counts even where letters touch it
    r"(?:(?:tel:|[@#]|(?<![a-z\d_$€£])(?<!\d[:.]))"
    rf"(?:\(?\+ ?|\()?\d(?:{_NEXT_DIGIT}){{6,}}(?: ?(?:x|ext\.? ?)\d{{1,6}})?(?![a-z\d_%]|:\d)"
    rf"|(?<![\d$€£.:])\+?\d(?:{_NEXT_DIGIT}){{9,}}(?![\d%]|:\d))"
)
_HINT = re.compile(
    r"[@.:\d](?:(?<=@)|(?<=\.)[A-Za-z]{2}|//|(?<=\d)(?:\D{0,4}\d){6})"
)  # spares most
_DIGITS_OR_AT = re.compile(r"\d(?:\D{0,3}\d){6}|\S@\w")
_ID = re.compile(r"\d{16}")  # too long for a phone, as Discord's are
_YEAR, _DAY = r"(?:1\d|20)\d\d", r"[0-3]?\d"
_DATE = rf"(?:{_YEAR}[./-]{_DAY}[./-]{_DAY}|{_DAY}[./-]{_DAY}[./-]{_YEAR})"
_NOT_A_PHONE = re.compile(
    rf"{_DATE}(?: ?[{_DASHES}] ?{_DATE})?"
    rf"|{_YEAR}(?:[ /{_DASHES}]+{_YEAR})+"
    r"|[1-9]\d{0,2}(?:[ .\u202f]?\d{3})?(?:[ .\u202f]?000)+"  # a round amount
    r"|[1-9]?\d\.\d+|\d+\.\d\d"  # a fraction or a price
    rf"|\d\d?[.]\d\d ?[{_DASHES}] ?\d\d?[.]\d\d"  # from one time to another
    rf"|[1-9]\d*00 ?[{_DASHES}] ?\d{{1,3}}00"  # from one amount to another
    r"|1\D+2\D+3\D.*|\d(?:\D+\d){6,8}"  # counting
)
_EMPTIED_BRACKETS = re.compile(r" ?(?:\(\s*\)|<\s*>|\[\s*\])")
_NAMES = {"email": "e-mail address", "link": "link", "phone": "phone number"}


@cache
def _contacts() -> re.Pattern[str]:
    """Slow to compile, and most replies never need it."""
    kinds = {"emoji": CUSTOM_EMOJI, "email": _EMAIL, "link": _LINK, "phone": _NUMBER}
    either = "|".join(f"(?P<{kind}>{pattern})" for kind, pattern in kinds.items())
    return re.compile(f" ?(?:{either})", re.IGNORECASE)


def without_contacts(text: str, found: Counter[str], *, keep_links: bool = False) -> str:
    """The rest of the text. What is taken out is counted in `found`."""
    if not _HINT.search(text):
        return text

    def take_out(match: re.Match[str]) -> str:
        if not _is_contact(match, links=not keep_links):
            return match[0]
        found[_NAMES[str(match.lastgroup)]] += 1
        return ""

    if (rest := _contacts().sub(take_out, text)) == text:
        return text
    rest = _EMPTIED_BRACKETS.sub("", rest).strip()
    return rest if rest.strip(" \n.,;:!?()-") else ""


def first_contact(text: str, given: int = 0) -> int | None:
    """Where the first phone number or e-mail address begins that is not within the `given` part."""
    if not _DIGITS_OR_AT.search(text):
        return None
    found = (it for it in _contacts().finditer(text) if it.end() > given and not _ID.search(it[0]))
    return next((it.start() for it in found if _is_contact(it, links=False)), None)


def _is_contact(match: re.Match[str], *, links: bool) -> bool:
    if match.lastgroup == "phone":
        return not _NOT_A_PHONE.fullmatch(match["phone"].lstrip("("))
    if match.lastgroup == "link" and not links:  # as in wa.me/4155550134
        return bool(re.search(r"\w@\w|\d{10}", match[0]))
    return match.lastgroup != "emoji"
