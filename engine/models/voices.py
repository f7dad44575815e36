"""Voices: a model, one of its speakers, or a weighted mix, as in `play/romeo:3+sherlock`."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice

from engine.errors import PrattleError, UnknownNameError, did_you_mean
from engine.models.catalog import Catalog
from engine.models.names import speaker_key
from engine.models.records import Kind, Model, Speaker

MAX_MIXED, MAX_WEIGHT = 5, 1000


@dataclass(frozen=True)
class Share:
    model: Model
    speaker: Speaker | None = None
    weight: float = 1

    @property
    def name(self) -> str:
        return f"{self.model.name}/{self.speaker.key}" if self.speaker else self.model.name


@dataclass(frozen=True)
class Voice:
    shares: tuple[Share, ...]

    @property
    def name(self) -> str:
        """A spelling that means this voice whichever model is in force."""
        weighted = len({share.weight for share in self.shares}) > 1
        return "+".join(f"{s.name}:{s.weight:g}" if weighted else s.name for s in self.shares)

    @property
    def title(self) -> str:
        return " + ".join((s.speaker or s.model).name for s in self.shares)

    @cached_property
    def models(self) -> list[Model]:
        return list({share.model.name: share.model for share in self.shares}.values())


def choose_voice(
    catalog: Catalog,
    kind: Kind | None,
    voice: str | None = None,
    model: str | None = None,
    preferred: Sequence[str] = (),
) -> Voice:
    """The voice that was named, else the model, else the first preferred voice that will do."""
    if not voice:
        for usual in () if model else preferred:
            with suppress(PrattleError):
                return _parse(catalog, kind, usual, None)
        return Voice((Share(catalog.choose(kind, model)),))
    in_force = choose_voice(catalog, None, None, model, preferred).models[0]
    return _parse(catalog, kind, voice, in_force)


def all_shares(catalog: Catalog, first: Model | None) -> Iterator[Share]:
    """Every model, then every speaker, with those of the `first` model ahead of the others."""
    models = sorted(catalog.models(), key=lambda model: model is not first)
    yield from map(Share, models)
    yield from (Share(model, speaker) for model in models for speaker in catalog.speakers(model))


def renamed(voice: str, old: str, new: str) -> str:
    """A voice's name, after one model has got another."""
    return re.sub(rf"(?<![^+]){re.escape(old)}(?![^/:+])", new, voice)


def _parse(catalog: Catalog, kind: Kind | None, text: str, in_force: Model | None) -> Voice:
    listed = list(all_shares(catalog, in_force))
    pieces = _pieces(unicodedata.normalize("NFC", text), listed)
    if len(pieces) > MAX_MIXED:
        raise PrattleError(f"A mix can have up to {MAX_MIXED} voices.")
    shares = []
    for piece in pieces:
        name, colon, weight = piece.rpartition(":")
        if not colon or _named(piece, listed):
            name, weight = piece, "1"
        share = _named(name.strip(), listed) or _find(catalog, name.strip(), listed)
        shares.append(replace(_with_part(catalog, share, kind), weight=_weight(weight)))
    voice = Voice(tuple(shares))
    if kind == "lstm" and len(voice.models) > 1:
        raise PrattleError("An LSTM can mix only the speakers of one model. markov can mix any.")
    if kind == "markov" and len({model.markov and model.markov.unit for model in voice.models}) > 1:
        raise PrattleError("A chain of words cannot be mixed with a chain of characters.")
    return voice


def _pieces(text: str, listed: Sequence[Share]) -> list[str]:
    """The voices of a mix. A plus sign inside someone's name parts nothing."""
    names = [s.speaker.name for s in listed if s.speaker and "+" in s.speaker.name]
    whole = "".join(f"{re.escape(name)}|" for name in sorted(names, key=len, reverse=True))
    return [piece.strip() for piece in re.findall(rf"(?i)(?:^|\+)((?:{whole}[^+])*)", text)]


def _named(text: str, listed: Sequence[Share]) -> Share | None:
    """The voice of exactly that name, or else of that name in another case."""

    def names(share: Share) -> tuple[str, ...]:
        own = (share.speaker or share.model).name
        return (own, f"{share.model.name}/{own}") if share.speaker else (own,)

    for matches in (
        lambda share: text in names(share),
        lambda share: text == share.name,
        lambda share: text.casefold() in map(str.casefold, names(share)),
    ):
        if found := next(filter(matches, listed), None):
            return found
    return None


def _weight(text: str) -> float:
    with suppress(ValueError):
        if 1 / MAX_WEIGHT <= (weight := float(text.replace(",", "."))) <= MAX_WEIGHT:
            return weight
    raise PrattleError(
        f"A weight is a number above 0 and up to {MAX_WEIGHT}, as in romeo:3+juliet."
    )


def _find(catalog: Catalog, name: str, listed: Sequence[Share]) -> Share:
    """Without regard to accents and punctuation. A name comes before another name, or a part."""
    owner, slash, own = name.rpartition("/")
    if slash:
        model = catalog.get(owner)
        listed = [Share(model, speaker) for speaker in catalog.speakers(model)]
    elif catalog.meant(name):  # it cannot be read, and asking for it gives the cause
        return Share(catalog.get(name))
    key = speaker_key(own)
    speakers = [(share, share.speaker.key) for share in listed if share.speaker]
    for share, known in speakers:
        if known == key:
            return share
    for share in listed:
        if share.speaker and key in share.speaker.other_keys:
            return share
    partly = [(share, known) for share, known in speakers if key and f"-{key}-" in f"-{known}-"]
    partly = [(share, known) for share, known in partly if share.model is partly[0][0].model]
    if len(partly) == 1:
        return partly[0][0]
    if partly:
        hint = f" Did you mean {' or '.join(known for _, known in partly[:5])}?"
    else:
        hint = did_you_mean(key, map(short_name, listed)) or _listing(map(short_name, listed))
    raise UnknownNameError(f"There is no voice of that name.{hint}")


def short_name(share: Share) -> str:
    return share.speaker.key if share.speaker else share.model.name


def _listing(names: Iterable[str]) -> str:
    some = ", ".join(islice(names, 8))
    return f" Try {some}." if some else " That model has no speakers."


def _with_part(catalog: Catalog, share: Share, kind: Kind | None) -> Share:
    """The share, with its speaker as that part knows them."""
    if kind is None:
        return share
    part = catalog.choose(kind, share.model.name).parts[kind]
    if share.speaker is None:
        return share
    for speaker in part.speakers:
        if speaker.key == share.speaker.key:
            return replace(share, speaker=speaker)
    raise PrattleError(
        f"The {kind} part of {share.model.name} was trained without that speaker.",
        "Train it again.",
    )
