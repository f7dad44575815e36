"""A module for each platform, which holds all that is known of its files."""

from collections.abc import Set
from typing import TypeVar

from training.corpus.formats.descriptions import Schema
from training.corpus.formats.platforms import (
    discord,
    mastodon,
    meta,
    reddit,
    slack,
    telegram,
    twitter,
    whatsapp,
)

_Description = TypeVar("_Description")
_PLATFORMS = (discord, slack, meta, telegram, whatsapp, twitter, mastodon, reddit)


def described(kind: type[_Description]) -> list[_Description]:
    return [it for platform in _PLATFORMS for it in platform.FILES if isinstance(it, kind)]


_MARKS = [(set(mark.split()), schema) for schema in described(Schema) for mark in schema.marks]


def recognise(fields: Set[str]) -> Schema | None:
    return next((schema for mark, schema in _MARKS if mark <= fields), None)
