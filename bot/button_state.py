"""What a reply's buttons remember. It rides in their ids, so nothing is stored.

It holds no seed, only where the seed lies in the reply's own text. A voice may be too long for an
id, so that is read from the reply's small print.
"""

from dataclasses import dataclass, field
from enum import StrEnum
from typing import Self

from engine.replies import Reply
from engine.requests import Generator, Request


class Action(StrEnum):
    AGAIN = "again"
    CONTINUE = "more"
    LIKE = "up"
    DISLIKE = "down"
    REMOVE = "del"


@dataclass(frozen=True)
class ButtonState:
    generator: Generator
    voice: str
    asker: int
    temperature: float
    length: int
    order: int  # 0 for the default
    given: int  # how much of the text came before the first generated step
    topic: int  # the length of the `about` word that ends there; 0 when it is a seed
    min_length: int = 0
    edits: int = 0  # how often the message has been changed in place
    answers: int = 0  # 1 if it was chosen to fit a message, which is not kept
    polish: float = field(default=1, kw_only=True)

    @classmethod
    def of(cls, request: Request, reply: Reply, asker: int) -> Self:
        return cls(
            generator=request.generator,
            voice=reply.voice,
            asker=asker,
            temperature=request.temperature_used,
            length=request.length,
            order=request.order or 0,
            given=len(request.seed) + reply.text.find(reply.topic) + len(reply.topic),
            topic=len(reply.topic),
            min_length=request.min_length,
            answers=bool(reply.opening),
            polish=request.polish,
        )

    def encode(self, action: Action) -> str:
        """At most 100 characters."""
        whole = (
            self.asker,
            self.length,
            self.order,
            self.given,
            self.topic,
            self.min_length,
            self.edits,
            self.answers,
        )
        fractions = f"{self.polish:.4g}", f"{self.temperature:.4g}"
        return ":".join(["p2", action, self.generator, *fractions, *(f"{n:x}" for n in whole)])

    @classmethod
    def decode(cls, custom_id: str, voice: str) -> tuple[Action, Self] | None:
        """The first field says which layout an id has. Posted buttons last, so all are read."""
        match custom_id.split(":"):
            case ["p1", action, generator, voice, temperature, *whole]:
                polish = "1"
            case ["p2", action, generator, polish, temperature, *whole]:
                pass
            case _:
                return None
        asker, *rest = (int(number, 16) for number in whole)
        fields = Generator(generator), voice, asker, float(temperature)
        return Action(action), cls(*fields, *rest, polish=float(polish))

    def request(self, seed: str = "", about: str = "", like: str = "") -> Request:
        """The same request again, from another opening."""
        return Request(
            generator=self.generator,
            seed=seed,
            about=about,
            like=like,
            voice=self.voice,
            temperature=self.temperature,
            polish=self.polish,
            length=self.length,
            min_length=self.min_length,
            order=self.order or None,
        )
