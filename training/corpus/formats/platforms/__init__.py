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


def recognise(fields: Set[str]) -> Schema | None:
    matches = (it for it in described(Schema) for mark in it.marks if set(mark.split()) <= fields)
    return next(matches, None)
