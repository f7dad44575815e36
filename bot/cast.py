"""The voices that a caller may know of, under the names and pictures that their server gave."""

import random
import re
from base64 import urlsafe_b64encode
from collections.abc import Callable, Collection
from dataclasses import dataclass
from functools import cached_property
from zlib import crc32

from bot.servers.settings import ServerSettings
from engine.errors import UnknownNameError
from engine.models.catalog import Catalog, hiding_name
from engine.models.names import speaker_key
from engine.models.records import Kind, Model
from engine.models.voices import Share, Voice, all_shares, choose_voice
from engine.quiz import best_known
from engine.replies import Reply

IMITATION = "imitation"
_EACH_NAME = re.compile(r"(?<![^+])[^+:]+")  # in a voice, which may be a weighted mix
_WORD_OR_MIX = re.compile(r"\S+(?:\s*\+\s*\S+|(?<=\+)\s+\S+)*\s*")
_LONGEST_NAME = 6  # words


@dataclass(frozen=True)
class Persona:
    """Whom a message is posted as."""

    name: str
    picture: str = ""  # a URL
    is_imitation: bool = False


def tagged(voice: str) -> str:
    """A voice with five characters for each name, so that it fits in a button."""

    def tag(name: str) -> str:
        return urlsafe_b64encode(crc32(name.encode()).to_bytes(4)).decode()[:5]

    return _each_name(voice, tag)


class Cast:
    def __init__(
        self, catalog: Catalog, server: ServerSettings, answering: str, of_channel: str | None
    ) -> None:
        """`answering` is the tag of the voice that the caller replies to, if any."""
        self.catalog, self._server = catalog, server
        self.answering = answering and self._untagged(answering)
        self.usual = tuple(filter(None, (self.answering, of_channel, server.model)))
        """The voices to use when none is named, best first."""

    @cached_property
    def shares(self) -> list[Share]:
        return list(all_shares(self.catalog, None))

    def choose(
        self, name: str | None = None, model: str | None = None, kind: Kind | None = None
    ) -> Voice:
        return choose_voice(self.catalog, kind, self.spelled(name), model, self.usual)

    def spelled(self, typed: str | None) -> str | None:
        """A voice as the engine knows it, which is not by the names that a server gave."""
        if not (typed and self._aliases):
            return typed
        whole = self._aliases.get(typed.casefold())
        return whole or _each_name(typed, lambda it: self._aliases.get(it.strip().casefold(), it))

    def split(self, text: str) -> tuple[str, str]:
        """The name that a text begins with, which may be of several words; and the rest."""
        words, size = _WORD_OR_MIX.findall(text), 1
        speakers = [share.speaker for share in self.shares if share.speaker]
        names = {speaker.name.casefold() for speaker in speakers}.union(self._aliases)
        keys = {key for speaker in speakers for key in (speaker.key, *speaker.other_keys)}
        for count, word in enumerate(words[:_LONGEST_NAME], 1):
            typed = "".join(words[:count]).strip().rstrip(",:").casefold()
            last = re.split("[+/]", typed)[-1].strip()
            if {typed, last} & names or (speaker_key(word) and speaker_key(last) in keys):
                size = count
        return "".join(words[:size]).strip().rstrip(",:"), "".join(words[size:])

    def anyone(self, model: str | None, besides: Collection[str] = ()) -> Voice:
        """A well-known speaker of the first model that has any; or else a model."""
        models = self.models(model)
        casts = (best_known(self.speakers(it)) for it in models)
        pool = next(filter(None, casts), None) or list(map(Share, models))
        return Voice((random.choice([it for it in pool if it.name not in besides] or pool),))

    def models(self, named: str | None) -> list[Model]:
        """Those with a chain: the one that is named, or else all, from the one in force."""
        first = self.choose(None, named, "markov").models[0]
        others = () if named else self.catalog.models()
        return [first, *(it for it in others if it.markov and it.name != first.name)]

    def speakers(self, model: Model) -> list[Share]:
        return [Share(model, speaker) for speaker in self.catalog.speakers(model)]

    def recall(self, tag: str) -> str:
        """The voice that was `tagged` so."""
        if not (voice := self._untagged(tag)):
            raise UnknownNameError("That voice is no longer here.")
        return voice

    def title(self, share: Share) -> str:
        """As people write it."""
        return self._server.names.get(entry_of(share)) or (share.speaker or share.model).name

    def label(self, voice: str) -> str:
        """A voice in full, as people would write it: `play/Friar Laurence:2+sherlock:1`."""

        def one(name: str) -> str:
            share = self._find(name)
            return f"{share.model.name}/{self.title(share)}" if share and share.speaker else name

        return _each_name(voice, one)

    def persona(self, reply: Reply) -> Persona:
        """A mix has the picture of the first in it who has one."""
        shares = list(filter(None, map(self._find, _EACH_NAME.findall(reply.voice))))
        pictures = filter(None, (self._server.avatars.get(entry_of(it)) for it in shares))
        name = " + ".join(map(self.title, shares)) or reply.speaker
        return Persona(name, next(pictures, ""), any(it.model.private for it in shares))

    def caveat(self, *replies: Reply) -> str:
        """For the small print of words that may be taken for a real person's."""
        models = (self.catalog.find(name) for reply in replies for name in reply.models)
        return IMITATION * any(map(_is_of_real_people, filter(None, models)))

    @cached_property
    def _aliases(self) -> dict[str, str]:
        shares = self.shares if self._server.names else []
        return {
            f"{owner}{self.title(share)}".casefold(): share.name
            for share in shares
            if entry_of(share) in self._server.names
            for owner in ("", f"{share.model.name}/")
        }

    def _find(self, name: str) -> Share | None:
        """The one model or speaker that the engine spells so, unless it has just gone."""
        owner, _, key = name.partition("/")
        if not (model := self.catalog.find(owner)):
            return None
        return Share(model, next((it for it in model.speakers if it.key == key), None))

    def _untagged(self, tag: str) -> str:
        known = {tagged(share.name): share.name for share in self.shares}
        is_whole = known.keys() >= set(_EACH_NAME.findall(tag))
        return _each_name(tag, known.__getitem__) if is_whole else ""


def entry_of(share: Share) -> str:
    """What a server's settings call it."""
    return hiding_name(share.model, share.speaker)


def _each_name(voice: str, change: Callable[[str], str]) -> str:
    return _EACH_NAME.sub(lambda found: change(found[0]), voice)


def _is_of_real_people(model: Model) -> bool:
    """A chat still is after its host has made it public."""
    return model.private or any(part.origin.private for part in model.parts.values())
