"""Who may hear a model, after each thing that a host can do to it.

A limit widens only when the host asks for exactly that. Each rule takes the model as it was and as
it would be, and gives it as it will be.
"""

import re
from collections.abc import Collection
from dataclasses import dataclass

from engine.errors import PrattleError
from engine.models.records import Model, Origin, Privacy, ServerLimit


def parse_servers(text: str) -> ServerLimit:
    if text.strip().lower() == "all":
        return "all"
    if not re.fullmatch(r"\s*\d+(?:[\s,]+\d+)*\s*", text, re.ASCII):
        raise PrattleError("Give the servers' ids, with commas between them, or all.")
    return tuple(map(int, text.replace(",", " ").split()))


def limited(model: Model, servers: ServerLimit) -> Model:
    """As the host asks."""
    return model.but(servers=servers, settled=False)


def settled(model: Model, servers: Collection[int]) -> Model:
    """A private model belongs to the one server that there is. Among several, the host must say."""
    if not (model.is_unclaimed and servers):
        return model
    return model.but(servers=tuple(servers) if len(servers) == 1 else (), settled=True)


@dataclass(frozen=True)
class Wishes:
    """What the host asked of one training."""

    servers: ServerLimit | None
    privacy: Privacy | None
    replaces: bool  # whether a file in the same place may well be another text


def trained(old: Model, new: Model, origin: Origin, wishes: Wishes, before: Model | None) -> Model:
    """`before` is the model as it was when the wishes were made."""
    same = any(
        part.origin.text == origin.text
        or (part.origin.places == origin.places and not wishes.replaces)
        for part in old.parts.values()
    )
    # Leave to speak in public was given for one text, and does not pass to another.
    remembered = old.privacy if same or old.privacy == "private" else None
    new = chosen(new, wishes.privacy or remembered or ("private" if origin.private else None))
    if new.servers == "all" and new.private and not (same and old.private):
        new = new.but(servers=None)
    if wishes.servers is None:
        return new
    overtaken = old.servers != (before and before.servers) and not old.settled
    return _narrowed(new, wishes.servers) if overtaken else limited(new, wishes.servers)


def chosen(model: Model, privacy: Privacy | None) -> Model:
    """A limit that only came of being private goes with that."""
    model = model.but(privacy=privacy)
    return model.but(servers=None, settled=False) if model.settled and not model.private else model


def copied(old: Model, new: Model, source: Model) -> Model:
    """After an import or a restore of the `source`."""
    terms = {name: getattr(source, name) for name in ("servers", "settled", "privacy")}
    if not old.parts:
        return new.but(**terms, declared=source.declared)
    new = new.but(**terms | {"privacy": "private"} if old.private else terms)
    if isinstance(old.servers, tuple):
        return _narrowed(new, old.servers).but(settled=old.settled and source.settled)
    return new.but(servers=None) if old.is_unclaimed and new.servers == "all" else new


def declared(model: Model, servers: ServerLimit | None) -> Model:
    """After `sync` has read `prattle.toml`. A line that has not changed asks for nothing new."""
    before, model = model.declared, model.but(declared="nothing" if servers is None else servers)
    if servers is None:
        return model.but(servers=None) if before == model.servers == "all" else model
    if before not in (None, servers) or model.servers is None or model.settled:
        return limited(model, servers)
    narrowed = _narrowed(model, servers)
    return narrowed if narrowed.servers else model


def _narrowed(model: Model, servers: ServerLimit) -> Model:
    if servers == "all":
        return model
    own = model.servers if isinstance(model.servers, tuple) else servers
    return model.but(servers=tuple(server for server in own if server in servers))


def describe(model: Model) -> str:
    """For the host."""
    if model.is_unclaimed:
        where = "the first server that it serves"
    elif not isinstance(model.servers, tuple):
        where = "every server"
    elif model.servers:
        where = f"server{'s' * (len(model.servers) > 1)} {', '.join(map(str, model.servers))}"
    else:
        where = "no server"
    return f"{'private' if model.private else 'public'}, for {where}"


def remark(model: Model, *wider: ServerLimit | None) -> str:
    """What to tell the host, if the model's limit is none of those that they might expect."""
    if all(servers in (None, model.servers) for servers in wider):
        return ""
    return (
        f"The narrower limit stands: {model.name} is {describe(model)}. "
        f"prattle limit {model.name} SERVERS changes that."
    )
