"""What the engine needs of each kind of part, once it is loaded."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import ClassVar, Generic, Self, TypeVar

from engine.cache import Cache, Cached
from engine.models.records import Kind, Model, Part
from engine.models.voices import Voice
from engine.stores import Store
from engine.writing.critic.choosing import language_of
from engine.writing.habits import Habits
from engine.writing.judging import Candidate, Job, Opening
from engine.writing.search import Lanes

_Part = TypeVar("_Part", bound=Part)
_Start = TypeVar("_Start")


@dataclass(frozen=True)
class Tuning:
    """What suits a generator, and its time."""

    grammar: float  # the power to which the critic's odds are raised, at a polish of 1
    unlisted: float  # added to the score of a name or a rare word, which a critic undervalues
    paths: int  # that survive each step
    draws: int  # of next words at each step, among all paths
    long: int  # words, past which its sentences tend to derail
    is_bland: bool = False  # whether its speakers' draws lack the words that they are given to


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
    def lanes(self, start: _Start, opening: Opening) -> Lanes:
        """For a search from the opening of one of its candidates."""

    @abstractmethod
    def habits(self, voice: Voice) -> list[tuple[Habits, float]]:
        """Those of each speaker or mixed model in a voice, with its weight."""

    @abstractmethod
    def tuning(self, job: Job) -> Tuning: ...

    @abstractmethod
    def common_tokens(self) -> Iterable[tuple[str, int]]:
        """Enough of its word tokens, with counts, to tell its language by."""

    @property
    def caveat(self) -> str:
        """What a reader of its text should be told, if anything."""
        return ""

    @cached_property
    def language(self) -> str | None:
        """That of the shipped critic which can read it."""
        return language_of(self.common_tokens())
