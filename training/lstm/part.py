"""Making an LSTM part within a time budget."""

import threading
import time
from collections.abc import Callable
from dataclasses import dataclass

from torch import Tensor

from engine import copies
from engine.lstm import warm_ups, weights
from engine.lstm.network import Network
from engine.models import LstmPart, Version
from engine.stores import Store
from engine.tokens import Unit
from training import progress
from training.corpus import Corpus
from training.lstm import data, hardware, ngrams, recipe, scoring
from training.lstm.base import base_network
from training.lstm.fitting import Fit, Point
from training.lstm.learner import Learner
from training.markov.numbering import number

_FAMILIAR = 2.4  # nats a byte; on text that the base finds this easy, it has always won
_TRIAL_SHARE = 0.08  # of the budget, for each side of a trial
_STORING_SECONDS = 0.4


@dataclass(frozen=True)
class Plan:
    minutes: float
    from_scratch: bool = False
    resume: LstmPart | None = None


def build(
    store: Store, version: Version, corpus: Corpus, plan: Plan, interrupted: threading.Event
) -> tuple[LstmPart, list[Point]]:
    began, machine = time.monotonic(), hardware.choose()
    seconds = 60 * plan.minutes
    words = number(corpus.data, Unit.WORD)
    copies.save(store, version, words.vocabulary, words.ids)
    del words
    warm_ups.save(store, version, corpus.stream)
    text, validation = data.split(corpus.stream)
    table = ngrams.build(text)
    by_ngrams = scoring.ngram_chances(table, validation)
    deadline = began + seconds - _STORING_SECONDS

    def start(chosen: recipe.Recipe, network: Network) -> Fit:
        return Fit(Learner(network, text, chosen, machine), validation, chosen.steps(len(text)))

    def run(fit: Fit, title: str, until: float) -> None:
        with progress.bar(title) as advance:
            fit.run(until, interrupted, advance)

    fit, from_base = _starting_point(store, plan, text, seconds * machine.cores, start, run)
    run(fit, "LSTM", deadline)
    ngrams.fit_gate(table, fit.chances, *by_ngrams)
    network = fit.learner.network
    weights.save(store, version, network, table)
    part = LstmPart(
        version=version,
        # Cut short, it must not look finished to `sync`.
        origin=corpus.origin.unfinished() if interrupted.is_set() else corpus.origin,
        layout=corpus.layout,
        units=network.lstm.hidden_size,
        seconds=time.monotonic() - began + (plan.resume.seconds if plan.resume else 0),
        loss=fit.loss,
        from_base=from_base,
    )
    return part, fit.curve


def _starting_point(
    store: Store,
    plan: Plan,
    text: Tensor,
    work: float,
    start: Callable[[recipe.Recipe, Network], Fit],
    run: Callable[[Fit, str, float], None],
) -> tuple[Fit, bool]:
    """The stored weights, the base or a new network; and whether it descends from the base."""
    tuning, fresh = recipe.for_base(len(text), work), recipe.choose(len(text), work)
    if plan.resume:
        return start(tuning, weights.load(store, plan.resume.version)[0]), plan.resume.from_base
    if plan.from_scratch:
        return start(fresh, data.fresh_network(fresh, text)), False
    tuned = start(tuning, base_network(tuning.rows))
    if tuned.loss < _FAMILIAR:
        return tuned, True
    new = start(fresh, data.fresh_network(fresh, text))
    for fit, title in ((tuned, "Trial from the base"), (new, "Trial from scratch")):
        run(fit, title, time.monotonic() + _TRIAL_SHARE * 60 * plan.minutes)
    return (tuned, True) if tuned.loss <= new.loss else (new, False)
