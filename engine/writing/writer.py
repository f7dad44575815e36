"""What the engine needs of each kind of part, once it is loaded."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import ClassVar, Generic, TypeVar

from engine.cache import Cache, Cached
from engine.models.records import Part
from engine.stores import Store
from engine.writing.judging import Candidate, Job

_Part = TypeVar("_Part", bound=Part)
_Start = TypeVar("_Start")


class Writer(Cached, ABC, Generic[_Part, _Start]):
    """Draws candidates from one part. `engine.writers` has the class for each kind."""

    shares_draws: ClassVar[bool]
    """Whether drawing for several jobs at once is cheaper than for each alone."""

    @abstractmethod
    def __init__(self, store: Store, part: _Part, cache: Cache) -> None:
        """Load the part."""

    @staticmethod
    @abstractmethod
    def verify(store: Store, part: _Part, thorough: bool) -> None:
        """Raise `DamageError` unless its tables are whole. `thorough` may read every row."""

    @staticmethod
    def compile(store: Store, part: _Part) -> None:
        """Make the part's code, which is never carried in a file."""

    @abstractmethod
    def start(self, job: Job) -> _Start:
        """What all of a job's draws share."""

    @abstractmethod
    def draw(self, starts: Sequence[_Start]) -> list[Candidate]:
        """One candidate for each."""
