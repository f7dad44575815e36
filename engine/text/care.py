"""English messages that no character should make light of. A word list catches only plain cases."""

import re

from engine.errors import PrattleError
from engine.text.folding import fold_text

_SELF_HARM = (
    r"suicid\w*|kms|unalive\w*|self.?harm\w*|overdos\w*"
    r"|(?:kill|hurt|harm|cut|hang|shoot|starv)\w* myself|end(?:ing)? (?:it all|my (?:own )?life)"
    r"|take my (?:own )?life|(?:want to|wanna|wish i could) (?:die|be dead|disappear)"
    r"|wish i (?:was|were) dead|(?:dont|do not) (?:want to|wanna) (?:live|be alive|exist|wake up)"
    r"|(?:no reason|nothing) to live|better off (?:dead|without me)"
)
_ILLNESS_OR_DEATH = (
    r"die[ds]?|dying|dead|death|passed (?:away|on|last night)|funeral|grie[fv]\w*|mourn\w*|rip"
    r"|condolences|killed|miscarr\w+|stillb\w+|put (?:\w+ ){0,2}(?:down|to sleep)"
    r"|lost (?:my|our|his|her|their) (?:\w+ )?(?:m[ou]m|mother|dad|father|grand\w+|brother|sister"
    r"|son|daughter|baby|wife|husband|friend|aunt|uncle|dog|cat)|hospi(?:tal|ce)\w*"
    r"|cancer|tumou?r|chemo\w*|leuka?emia|diagnos\w+|biopsy|surgery|stroke|heart attack|seizure"
    r"|icu|coma|ambulance|ill|illness|sick|disease|covid|dementia|alzheimer\w*|depress\w+"
    r"|panic attack\w*|relapse\w*|anorexi\w+|bulimi\w+|(?:kill|hang)\w* (?:him|her|them)sel\w+"
)
_CONCERN = (
    "That sounds serious, and I am only a bot that plays characters. Please talk to someone you "
    "trust, or find a helpline near you at findahelpline.com."
)


def is_grave(message: str) -> bool:
    """Whether it may be about self-harm, illness or a death."""
    return _holds(f"{_SELF_HARM}|{_ILLNESS_OR_DEATH}", message)


def check_answerable(message: str) -> None:
    """To someone who speaks of harming themselves, even a "Go ahead." would be too much."""
    if _holds(_SELF_HARM, message):
        raise PrattleError(_CONCERN)


def _holds(pattern: str, message: str) -> bool:
    plain = " ".join(fold_text(message).replace("i'll", "").replace("'", "").split())
    return bool(re.search(rf"\b(?:{pattern})\b", plain))
