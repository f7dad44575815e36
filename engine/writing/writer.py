"""What the engine needs of each kind of part, once it is loaded."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import ClassVar, Generic, Self, TypeVar

from engine.cache import Cache, Cached
from engine.models.records import Kind, Model, Part
from engine.stores import Store
from engine.writing.critic import network
from engine.writing.judging import Candidate, Job
from engine.writing.search import Lanes, Tuning

_Part = TypeVar("_Part", bound=Part)
_Start = TypeVar("_Start")


class Writer(Cached, ABC, Generic[_Part, _Start]):
    """Draws candidates from one part. `engine.writers` has the class for each kind."""

    shares_draws: ClassVar[bool]
    """Whether drawing for several jobs at once is cheaper than for each alone."""

    @abstractmethod
    def __init__(self, store: Store, model: Model, cache: Cache) -> None:
        """Load the model's part of this kind."""

    @classmethod
    def of(cls, store: Store, model: Model, kind: Kind, cache: Cache) -> Self:
        return cache.get(model.parts[kind].version.nonce, lambda: cls(store, model, cache))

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

    @abstractmethod
    def lanes(self, start: _Start, plain: Candidate) -> tuple[Candidate, Lanes] | None:
        """An opening like the plain candidate's, and lanes that go on from it; none if it is whole.

        The opening has no message if they continue its given text, and an empty one if they
        begin another.
        """

    @abstractmethod
    def tuning(self, job: Job) -> Tuning: ...

    @abstractmethod
    def common_tokens(self) -> Iterable[tuple[str, int]]:
        """Enough of its word tokens, with counts, to tell its language by."""

    @property
    def caveat(self) -> str:
        """What a reader of its text should be told, if anything."""
        return ""

    def understood(self, job: Job) -> bool:
        """Whether the critic can read the job's voice."""
        return self.is_english

    @cached_property
    def is_english(self) -> bool:
        return network.load().understands(self.common_tokens())
