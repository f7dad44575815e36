"""UTF-8 as a state machine, so that a sampler can be held to valid text."""

import torch
from torch import Tensor

from engine.text.stream import BOUNDARY

_BETWEEN, _ONE_LEFT, _TWO_LEFT, _THREE_LEFT, _E0, _ED, _F0, _F4 = range(8)
_MOVES = [  # (state, first byte, last byte, next state)
    *((_BETWEEN, byte, byte, _BETWEEN) for byte in b"\t\n\r" + BOUNDARY),
    (_BETWEEN, 0x20, 0x7E, _BETWEEN),
    (_BETWEEN, 0xC2, 0xDF, _ONE_LEFT),
    (_BETWEEN, 0xE1, 0xEF, _TWO_LEFT),
    (_BETWEEN, 0xF1, 0xF3, _THREE_LEFT),
    (_BETWEEN, 0xE0, 0xE0, _E0),
    (_BETWEEN, 0xED, 0xED, _ED),
    (_BETWEEN, 0xF0, 0xF0, _F0),
    (_BETWEEN, 0xF4, 0xF4, _F4),
    (_ONE_LEFT, 0x80, 0xBF, _BETWEEN),
    (_TWO_LEFT, 0x80, 0xBF, _ONE_LEFT),
    (_THREE_LEFT, 0x80, 0xBF, _TWO_LEFT),
    (_E0, 0xA0, 0xBF, _ONE_LEFT),  # the narrow ranges rule out overlong forms and surrogates
    (_ED, 0x80, 0x9F, _ONE_LEFT),
    (_F0, 0x90, 0xBF, _TWO_LEFT),
    (_F4, 0x80, 0x8F, _TWO_LEFT),
]


def tables() -> tuple[Tensor, Tensor]:
    """By state and byte: the next state, and 0 or minus infinity to add to the byte's logit."""
    after = torch.zeros(8, 256, dtype=torch.long)
    bans = torch.full((8, 256), -torch.inf)
    for state, first, last, following in _MOVES:
        after[state, first : last + 1] = following
        bans[state, first : last + 1] = 0
    return after, bans
