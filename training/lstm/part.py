"""Making an LSTM part within a budget."""

import math
import threading
import time
from collections.abc import Sequence
from dataclasses import dataclass

from torch import Tensor

from engine.lstm import warm_ups, weights
from engine.lstm.network import Network
from engine.models.records import LstmPart, Speaker, Version
from engine.stores import Store
from training import progress
from training.budget import Budget, Point
from training.cast import Cast, cast_of
from training.corpus import Corpus
from training.lstm import data, hardware, ngrams, recipe, scoring, wording
from training.lstm.base import base_network
from training.lstm.fitting import Fit
from training.lstm.learner import Learner

# Fine-tuning wins when the untuned base has under this share of an untrained network's validation
# loss: English is at 0.4 to 0.65 and gains, German and Russian are above 0.9 and lose.
# The floor on chances keeps a few bytes that it has never met, such as line breaks, from deciding.
_FAMILIAR, _CHANCE_FLOOR = 0.8, 0.002
_STORING_SECONDS = 0.4
_TWO_CORES = 1.6  # times the work of one


@dataclass(frozen=True)
class Plan:
    budget: Budget
    from_scratch: bool = False
    resume: LstmPart | None = None


def build(
    store: Store, version: Version, corpus: Corpus, plan: Plan, interrupted: threading.Event
) -> tuple[LstmPart, list[Point]]:
    began = time.monotonic()
    wording.save(store, version, corpus, cast := cast_of(corpus))
    warm_ups.save(store, version, stream := corpus.stream)
    text, validation = data.split(stream)
    speakers = data.speakers_of(stream, cast)
    del stream  # of a raw corpus it is a copy
    table = ngrams.build(text)
    by_ngrams = scoring.ngram_chances(table, validation)
    seconds = 60 * plan.budget.minutes if plan.budget.by_clock else math.inf

    fit, from_base = _starting_point(store, plan, text, validation, cast, speakers)
    with progress.bar("LSTM, from the base" if from_base else "LSTM") as advance:
        fit.run(began + seconds - _STORING_SECONDS, interrupted, advance)
    ngrams.fit_gate(table, fit.chances, *by_ngrams)
    network = fit.learner.network
    weights.save(store, version, network, table)
    part = LstmPart(
        version=version,
        # Cut short, it must not look finished to `sync`.
        origin=corpus.origin.unfinished() if interrupted.is_set() else corpus.origin,
        layout=corpus.layout,
        speakers=cast.speakers,
        units=network.lstm.hidden_size,
        seconds=time.monotonic() - began + (plan.resume.seconds if plan.resume else 0),
        loss=fit.loss,
        from_base=from_base,
    )
    return part, fit.curve


def _starting_point(
    store: Store, plan: Plan, text: Tensor, validation: Tensor, cast: Cast, speakers: Tensor | None
) -> tuple[Fit, bool]:
    """The stored weights, the base or a new network; and whether it descends from the base."""
    machine = hardware.choose()
    work = 60 * plan.budget.minutes * (machine.cores if plan.budget.by_clock else _TWO_CORES)
    tuning, fresh = recipe.for_base(len(text), work), recipe.choose(len(text), work)

    def start(chosen: recipe.Recipe, network: Network) -> Fit:
        _seat(network, plan.resume.speakers if plan.resume else (), cast.speakers)
        steps = chosen.steps(len(text))
        if not plan.budget.by_clock:
            steps = min(steps, chosen.steps_in(work, network.lstm.hidden_size))
        return Fit(Learner(network, text, chosen, machine, speakers), validation, steps)

    if plan.resume:
        return start(tuning, weights.load(store, plan.resume.version)[0]), plan.resume.from_base
    new = start(fresh, data.fresh_network(fresh, text))
    if not plan.from_scratch:
        tuned = start(tuning, base_network(tuning.rows))
        if scoring.nats(tuned.chances.clamp(min=_CHANCE_FLOOR)) < _FAMILIAR * new.loss:
            tuned.rule_out_start()
            return tuned, True
    return new, False


def _seat(network: Network, before: Sequence[Speaker], now: Sequence[Speaker]) -> None:
    """Give each speaker a row: the one that they had, or else anyone's."""
    rows = {speaker.key: row for row, speaker in enumerate(before, 1)}
    network.speakers = network.speakers[[0, *(rows.get(speaker.key, 0) for speaker in now)]]
