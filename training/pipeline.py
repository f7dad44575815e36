"""From a corpus to a published model. The `train` command, `sync` and the demo all call `train`."""

import threading
from dataclasses import dataclass

from engine.cache import Cache
from engine.errors import PrattleError
from engine.models import audience
from engine.models.catalog import Catalog
from engine.models.publishing import draft, publish, reclaim
from engine.models.records import Kind, MarkovPart, Model
from engine.settings import Settings
from engine.text.tokens import Unit
from engine.writers import writer_of
from training.corpus import Corpus
from training.lstm.budget import Budget, Point, default_budget
from training.options import Options
from training.target import Target
from training.watching import Watcher

MIN_LSTM_BYTES = 1000
_DEFAULT_ORDER = {Unit.WORD: 3, Unit.CHAR: 5}


@dataclass(frozen=True)
class Trained:
    model: Model | None
    kinds: tuple[Kind, ...]  # the parts that were made
    note: str = ""  # why one was not
    curve: tuple[Point, ...] = ()
    stopped: bool = False  # on request, with the best weights so far published


class StoppedError(PrattleError):
    """It was asked to stop before there was anything to publish."""


def check_replaceable(old: Model | None, corpus: Corpus, options: Options) -> None:
    """Refuse to overwrite a part that was made from something else."""
    for kind, part in old.parts.items() if old else ():
        if kind not in options.kinds:
            continue
        origin, name = part.origin, part.version.name
        if origin.places != corpus.origin.places and origin.text != corpus.origin.text:
            made = f"from other text ({', '.join(origin.names[:3])})"
        elif isinstance(part, MarkovPart) and part.unit is not options.unit:
            made = f"with --unit {part.unit}"
        else:
            continue
        raise PrattleError(f"{name} was trained {made}. Choose another --name, or add --replace.")


def train(
    catalog: Catalog,
    name: str,
    corpus: Corpus,
    options: Options,
    watcher: Watcher,
    *,
    resume: bool = False,
    replace: bool = False,
) -> Trained:
    """The chain is published first, so that it answers while the LSTM trains."""
    wishes = audience.Wishes(options.servers, options.privacy, replace)
    target = Target(catalog, name, wishes, watcher)
    if resume:
        _check_resumable(target.model, name, corpus)
    trained = _train_parts(target, corpus, options, resume)
    if corpus.origin.without:
        catalog.store.purge()
    return trained


def _train_parts(target: Target, corpus: Corpus, options: Options, resume: bool) -> Trained:
    catalog = target.catalog
    made: tuple[Kind, ...] = ()
    if "markov" in options.kinds:
        _train_chain(target, corpus, options)
        made = ("markov",)
    if "lstm" not in options.kinds:
        return Trained(target.model, made)
    if (size := len(corpus.data)) < MIN_LSTM_BYTES:
        if made:
            retire(catalog, target.name, "lstm")
        return Trained(
            catalog.refresh().find(target.name),
            made,
            f"An LSTM needs at least {MIN_LSTM_BYTES:,} bytes of text, and does well from 50,000. "
            f"This has {size:,}.",
        )
    with target.watcher.stoppable() as stop:
        curve = _train_network(target, corpus, options, resume, stop)
    return Trained(target.model, (*made, "lstm"), curve=curve, stopped=stop.is_set())


def _check_resumable(model: Model | None, name: str, corpus: Corpus) -> None:
    if not (model and model.lstm):
        raise PrattleError(f"{name} has no LSTM to resume. Leave out --resume.")
    if set(corpus.origin.without) - set(model.lstm.origin.without):
        raise PrattleError("The stored LSTM has learned from that person. Leave out --resume.")


def retire(catalog: Catalog, name: str, kind: Kind) -> None:
    """Delete a part that will not be remade, if the rest of the model now has other text."""
    model = catalog.refresh().find(name)
    if model and len({part.origin.text for part in model.parts.values()}) > 1:
        publish(catalog, name, {kind: None})
        reclaim(catalog)


def _train_chain(target: Target, corpus: Corpus, options: Options) -> None:
    from training.markov.part import build

    order = options.order or _DEFAULT_ORDER[options.unit]
    with draft(target.catalog, target.name) as version:
        part = build(target.catalog.store, version, corpus, options.unit, order, target.watcher)
        target.publish(part)


def _train_network(
    target: Target, corpus: Corpus, options: Options, resume: bool, stop: threading.Event
) -> tuple[Point, ...]:
    """When `stop` is set, publishes the best weights so far, if they are an improvement."""
    from training.lstm.part import Plan, build

    store, old = target.catalog.store, target.model.lstm if target.model else None
    budget = Budget(options.minutes, by_clock=True) if options.minutes else default_budget(corpus)
    plan = Plan(budget, Settings.load().device, options.from_scratch, old if resume else None)
    with draft(target.catalog, target.name) as version:
        part, curve = build(store, version, corpus, plan, target.watcher, stop)
        to_beat = old.loss if old and old.origin.text == part.origin.text else curve[0].validation
        if stop.is_set() and part.loss >= to_beat:
            raise StoppedError("Stopped before the LSTM had improved, so it is as it was.")
        model = target.publish(part)
    if writer_of("lstm")(store, model, Cache(1)).caveat:
        target.watcher.tell(
            f"The LSTM of {model.name} cannot write real words yet, so its replies point to "
            "markov. Train it further with --resume, or allow it more minutes, or bring more text."
        )
    return tuple(curve)
