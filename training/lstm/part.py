"""Making an LSTM part within a budget."""

import threading
import time
from collections.abc import Sequence
from dataclasses import dataclass

import torch
from torch import Tensor

from engine.cache import return_freed_memory
from engine.lstm import warm_ups, weights
from engine.lstm.network import Network
from engine.models.records import LstmPart, Speaker, Version
from engine.stores import Store
from engine.text.tokens import Unit
from training.corpus import Corpus
from training.corpus.cast import cast_of
from training.critic import own
from training.lstm import base, data, hardware, ngrams, recipe, scoring, wording
from training.lstm.budget import Budget, Point
from training.lstm.fitting import Fit
from training.lstm.hardware import Hardware
from training.lstm.learner import Learner
from training.markov.numbering import number
from training.watching import Watcher

_STORING_SECONDS = 0.4
_TWO_CORES = 1.6  # times the work of one


@dataclass(frozen=True)
class Plan:
    budget: Budget
    device: str
    from_scratch: bool = False
    resume: LstmPart | None = None


def build(
    store: Store,
    version: Version,
    corpus: Corpus,
    plan: Plan,
    watcher: Watcher,
    interrupted: threading.Event,
) -> tuple[LstmPart, list[Point]]:
    """Each stage needs memory of its own, so none is begun with the last one's still held."""
    began = time.monotonic()
    torch.set_num_threads(1)  # until a learner has found more to be faster
    words = number(corpus.data, Unit.WORD)
    wording.save(store, version, corpus, words, cast := cast_of(corpus))
    if has_critic := own.is_needed(words, corpus.layout):
        paused = time.monotonic()
        own.save(store, version, words, watcher, interrupted)
        began += time.monotonic() - paused  # the budget is the LSTM's
    del words
    warm_ups.save(store, version, corpus.stream)
    text, validation = data.split(corpus.stream)
    return_freed_memory()
    table = ngrams.build(text)
    by_ngrams = scoring.ngram_chances(table, validation)
    if plan.resume:
        from_base = plan.resume.from_base
    else:
        from_base = not plan.from_scratch and base.is_familiar(text, validation)
    return_freed_memory()

    def start(machine: Hardware) -> Fit:
        work = 60 * plan.budget.minutes * (machine.worth if plan.budget.by_clock else _TWO_CORES)
        chosen, network = _starting_point(store, plan, text, work, from_base)
        _seat(network, plan.resume.speakers if plan.resume else (), cast.speakers)
        steps = chosen.steps(len(text))
        if not plan.budget.by_clock:
            steps = min(steps, chosen.steps_in(work, network.lstm.hidden_size))
        speakers = data.speakers_of(corpus.stream, cast)
        fit = Fit(Learner(network, text, chosen, machine, speakers), validation, steps)
        fit.learner.step(pace=0)  # a device that cannot train fails here
        return fit

    fit = hardware.start_on(plan.device, start, watcher.tell)
    if from_base and not plan.resume:
        fit.rule_out_start()
    with watcher.bar("LSTM, from the base" if from_base else "LSTM") as advance:
        fit.run(began + plan.budget.most_seconds - _STORING_SECONDS, interrupted, advance)
    if fit.ran_out_of_time and not plan.budget.by_clock:
        watcher.tell(
            "This machine is slow, so training was cut short. train --resume goes on from there."
        )
    ngrams.fit_gate(table, fit.chances, *by_ngrams)
    weights.save(store, version, fit.learner.network, table)
    units, loss, curve = fit.learner.network.lstm.hidden_size, fit.loss, fit.curve
    del fit, table
    return_freed_memory()

    weights.make_archive(store, version)
    part = LstmPart(
        version=version,
        # Cut short, it must not look finished to `sync`.
        origin=corpus.origin.unfinished() if interrupted.is_set() else corpus.origin,
        layout=corpus.layout,
        speakers=cast.speakers,
        units=units,
        seconds=time.monotonic() - began + (plan.resume.seconds if plan.resume else 0),
        loss=loss,
        from_base=from_base,
        has_critic=has_critic,
    )
    return part, curve


def _starting_point(
    store: Store, plan: Plan, text: Tensor, core_seconds: float, from_base: bool
) -> tuple[recipe.Recipe, Network]:
    """The stored weights, the base or a new network."""
    tuning = recipe.for_base(len(text), core_seconds)
    if plan.resume:
        return tuning, weights.load(store, plan.resume.version)[0]
    if from_base:
        return tuning, base.base_network(tuning.rows)
    fresh = recipe.choose(len(text), core_seconds)
    return fresh, data.fresh_network(fresh, text)


def _seat(network: Network, before: Sequence[Speaker], now: Sequence[Speaker]) -> None:
    """Give each speaker a row: the one that they had, or else anyone's."""
    rows = {speaker.key: row for row, speaker in enumerate(before, 1)}
    network.speakers = network.speakers[[0, *(rows.get(speaker.key, 0) for speaker in now)]]
