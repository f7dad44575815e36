"""The options of one training, from the command line or from `prattle.toml`."""

from typing import Annotated, Any

from pydantic import ConfigDict, Field, model_validator

from engine.models.records import (
    KINDS,
    MAX_ORDER,
    Kind,
    Privacy,
    ServerLimit,
)
from engine.text.tokens import Unit
from training.corpus.options import ReadOptions


class Options(ReadOptions):
    model_config = ConfigDict(extra="forbid")

    only: Kind | None = None
    unit: Unit = Unit.WORD
    order: Annotated[int, Field(ge=1, le=MAX_ORDER)] | None = None
    minutes: Annotated[float, Field(gt=0, allow_inf_nan=False)] | None = None
    from_scratch: bool = False
    servers: ServerLimit | None = None

    @model_validator(mode="before")
    @classmethod
    def _public_is_not_private(cls, given: Any) -> Any:
        if not (isinstance(given, dict) and isinstance(public := given.get("public"), bool)):
            return given
        if given.get("private") is public:
            raise ValueError("private and public disagree. Give only one.")
        return {name: given[name] for name in given.keys() - {"public"}} | {"private": not public}

    @property
    def privacy(self) -> Privacy | None:
        return None if self.private is None else "private" if self.private else "public"

    @property
    def kinds(self) -> tuple[Kind, ...]:
        return (self.only,) if self.only else KINDS
