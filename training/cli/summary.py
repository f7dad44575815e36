"""What training says at its end: where the model is, how it sounds, and what to type next."""

import shlex
from collections.abc import Iterable, Sequence
from pathlib import Path

from engine.cli.terminal import result
from engine.markov.chain import Chain
from engine.models import audience
from engine.models.records import Kind, MarkovPart, Model, in_bits
from engine.requests import Generator, Request
from engine.service import Engine
from engine.settings import Settings
from engine.stores import Store
from engine.text.blocklist import standing_words
from engine.text.tokens import END, START
from training.lstm.budget import Point

_NAMED = 8  # speakers


def summarise(store: Store, model: Model, kinds: Iterable[Kind], *, as_json: bool) -> None:
    settings, name, generators = Settings.load(), model.name, list(map(Generator, kinds))
    requests = [
        Request(generator=g, model=name, blocked=standing_words(settings)) for g in generators
    ]
    replies = Engine(store).answer(requests)
    samples = {
        g.value: reply.text or reply.error for g, reply in zip(generators, replies, strict=True)
    }
    lines = [f"Stored {name} in {store.location}"]
    for generator in generators:
        lines += ["", str(model.parts[generator.kind]), f"  {samples[generator]}"]
    cast = [speaker.key for speaker in model.speakers]
    if cast:
        more = f" and {len(cast) - _NAMED} more" * (len(cast) > _NAMED)
        lines += ["", f"Voices: {', '.join(cast[:_NAMED])}{more}"]
    lines += ["", f"{name} is {audience.describe(model)}."]
    if model.private:
        lines.append("It keeps to itself what was seldom said. For published text, add --public.")
    lines += ["", "Next:", f'  prattle {generators[0]} "It was" --model {name}']
    if cast and model.markov:
        lines.append(f"  prattle scene {' '.join(cast[:2])} --model {name}")
    if settings.redis_url and model.markov and Generator.MARKOV in generators:
        password = " --askpass" * ("@" in settings.redis_url.get_secret_value())
        lines.append(
            f"  redis-cli -u {store.location}{password} --raw {_hget(store, model.markov)}"
        )
    data = {"name": name, "store": store.location, "private": model.private, "samples": samples}
    result(as_json, data, "\n".join(lines))


def plot_curve(name: str, curve: Sequence[Point], file: Path) -> None:
    from engine.inspection import plots

    seconds, training, validation = zip(*curve, strict=True)
    losses = {"training text (with dropout)": training, "validation text": validation}
    lines = {text: list(map(in_bits, nats)) for text, nats in losses.items()}
    plots.curves(f"Loss of {name}", ("seconds", seconds), "bits a byte", lines).savefig(file)


def _hget(store: Store, part: MarkovPart) -> str:
    """A command that shows a row: the one after the likeliest opening."""
    chain, context = Chain(store, part), [START]
    while len(context) <= min(2, part.order):
        row = chain.stored(tuple(context[-part.order :]))
        if row is None or row.tokens[0] == END:  # none: another trainer has replaced the part
            break
        context.append(row.tokens[0])
    field = part.unit.field(" ".join(context[1:]))
    return shlex.join(["HGET", part.version.order_key(len(context) - 1), field])
