"""What a reply's buttons remember. It rides in their ids, so nothing is stored.

It holds no seed, only where the seed lies in the reply's own text.
"""

from dataclasses import dataclass
from enum import StrEnum

from engine.replies import Reply
from engine.requests import Generator, Request

_MARK = "p1"  # changes when the layout does, so that older buttons are not misread


class Action(StrEnum):
    AGAIN = "again"
    CONTINUE = "more"
    LIKE = "up"
    DISLIKE = "down"
    REMOVE = "del"


@dataclass(frozen=True)
class ButtonState:
    generator: Generator
    model: str
    asker: int
    temperature: float
    length: int
    order: int  # 0 for the default
    given: int  # how much of the text came before the first generated step
    topic: int  # the length of the `about` word that ends there; 0 when it is a seed

    @classmethod
    def of(cls, request: Request, reply: Reply, asker: int) -> "ButtonState":
        given = len(request.seed) + reply.text.find(reply.topic) + len(reply.topic)
        numbers = request.length, request.order or 0, given, len(reply.topic)
        return cls(request.generator, reply.model, asker, request.temperature_used, *numbers)

    def encode(self, action: Action) -> str:
        """At most 100 characters."""
        numbers = (f"{n:x}" for n in (self.asker, self.length, self.order, self.given, self.topic))
        temperature = f"{self.temperature:.4g}"
        return ":".join([_MARK, action, self.generator, self.model, temperature, *numbers])

    @classmethod
    def decode(cls, custom_id: str) -> "tuple[Action, ButtonState] | None":
        match custom_id.split(":"):
            case [mark, action, generator, model, temperature, *numbers] if mark == _MARK:
                asker, *rest = (int(number, 16) for number in numbers)
                state = cls(Generator(generator), model, asker, float(temperature), *rest)
                return Action(action), state
        return None

    def request(self, seed: str = "", about: str = "") -> Request:
        """The same request again, from another opening."""
        return Request(
            generator=self.generator,
            seed=seed,
            about=about,
            model=self.model,
            temperature=self.temperature,
            length=self.length,
            order=self.order or None,
        )
