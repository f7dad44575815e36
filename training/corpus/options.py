"""How the user wants the sources read."""

from collections import defaultdict
from enum import StrEnum
from typing import Self

from pydantic import model_validator

from engine.models.records import Record


class Split(StrEnum):
    LINES = "lines"
    PARAGRAPHS = "paragraphs"


class ReadOptions(Record):
    raw: bool = False
    field: str | None = None
    where: tuple[str, ...] = ()
    split: Split | None = None
    encoding: str | None = None
    private: bool | None = None
    without: tuple[str, ...] = ()

    @model_validator(mode="after")
    def _raw_means_raw(self) -> Self:
        if self.raw and (self.field or self.where or self.split):
            raise ValueError("--raw keeps every byte, so it takes no --field, --where or --split.")
        return self

    @property
    def allowed(self) -> dict[str, set[str]]:
        """The values that `where` allows for each field, all as `plain` spells them."""
        allowed = defaultdict(set)
        for condition in self.where:
            name, _, value = condition.partition("=")
            allowed[plain(name)].add(plain(value))
        return dict(allowed)


def plain(name: str) -> str:
    return name.strip().casefold()
