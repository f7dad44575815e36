"""How a training says how it goes, and learns that it is to stop."""

import threading
from collections.abc import Callable
from contextlib import AbstractContextManager
from dataclasses import dataclass

Advance = Callable[[float, str], None]
"""Takes the share that is done, and a few words on how it goes."""


@dataclass(frozen=True)
class Watcher:
    """Whoever started the training."""

    tell: Callable[[str], None]
    bar: Callable[[str], AbstractContextManager[Advance]]
    """Follows one long stage, given its title."""
    stoppable: Callable[[], AbstractContextManager[threading.Event]]
    """Spans the work that has something to keep if it is cut short. The event asks for that."""
