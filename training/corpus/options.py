"""How the user wants the sources read."""

from collections import defaultdict
from enum import StrEnum
from typing import Self

from pydantic import model_validator

from engine.models.records import Record

SPEAKER = "speaker"  # the one field that every format has for --where


class Split(StrEnum):
    LINES = "lines"
    PARAGRAPHS = "paragraphs"


class ReadOptions(Record):
    raw: bool = False
    format: str | None = None
    field: str | None = None
    where: tuple[str, ...] = ()
    split: Split | None = None
    encoding: str | None = None
    private: bool | None = None
    without: tuple[str, ...] = ()

    @model_validator(mode="after")
    def _raw_means_raw(self) -> Self:
        if self.raw and (self.format or self.field or self.where or self.split):
            raise ValueError(
                "--raw keeps every byte, so it takes no --format, --field, --where or --split."
            )
        if self.split and self.format not in (None, "text"):
            raise ValueError("--split reads plain text, so it takes no other --format.")
        return self

    @property
    def overrules(self) -> bool:
        """Whether a file is to be read otherwise than it would be."""
        return bool(self.raw or self.split or self.format)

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
