"""Training a part of a model and publishing it. `train`, `sync` and `demo` all use this."""

import math
import threading
from pathlib import Path
from typing import Annotated, Self

from pydantic import ConfigDict, Field, model_validator

from engine.errors import PrattleError
from engine.models.catalog import Catalog
from engine.models.publishing import draft, publish
from engine.models.records import KINDS, MAX_ORDER, Kind, MarkovPart, Model
from engine.text.tokens import Unit
from training.corpus import Corpus
from training.corpus.readers.reading import ReadOptions

MIN_LSTM_BYTES = 1000
_DEFAULT_ORDER = {Unit.WORD: 3, Unit.CHAR: 5}


class Options(ReadOptions):
    model_config = ConfigDict(extra="forbid")

    only: Kind | None = None
    unit: Unit = Unit.WORD
    order: Annotated[int, Field(ge=1, le=MAX_ORDER)] | None = None
    minutes: Annotated[float, Field(gt=0, allow_inf_nan=False)] | None = None
    from_scratch: bool = False

    @model_validator(mode="after")
    def _raw_means_raw(self) -> Self:
        if self.raw and (self.field or self.where or self.split):
            raise ValueError("--raw keeps every byte, so it takes no --field, --where or --split.")
        return self

    @property
    def kinds(self) -> tuple[Kind, ...]:
        return (self.only,) if self.only else KINDS


class TooLittleTextError(PrattleError):
    """The Markov part can still be made."""


def default_minutes(size: int) -> float:
    """A minute for each 500 KB, from 1 to 5."""
    return min(5, math.ceil(size / 500_000))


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


def train_markov(catalog: Catalog, name: str, corpus: Corpus, options: Options) -> Model:
    from training.markov.part import build

    with draft(catalog, name) as version:
        order = options.order or _DEFAULT_ORDER[options.unit]
        return publish(
            catalog, name, {"markov": build(catalog.store, version, corpus, options.unit, order)}
        )


def train_lstm(
    catalog: Catalog,
    name: str,
    corpus: Corpus,
    options: Options,
    interrupted: threading.Event,
    *,
    resume: bool = False,
    plot: Path | None = None,
) -> Model:
    """When `interrupted` is set, publishes the best weights so far, if they are an improvement."""
    if (size := len(corpus.data)) < MIN_LSTM_BYTES:
        raise TooLittleTextError(
            f"An LSTM needs at least {MIN_LSTM_BYTES:,} bytes of text, and does well from 50,000. "
            f"This has {size:,}."
        )
    old = catalog.refresh().find(name)
    resumed = old.lstm if old and resume else None
    if resume and resumed is None:
        raise PrattleError(f"{name} has no LSTM to resume. Leave out --resume.")

    from training.lstm.part import Plan, build

    plan = Plan(options.minutes or default_minutes(size), options.from_scratch, resumed)
    with draft(catalog, name) as version:
        part, curve = build(catalog.store, version, corpus, plan, interrupted)
        rival = old.lstm if old and old.lstm and old.lstm.origin.text == part.origin.text else None
        if interrupted.is_set() and part.loss >= (rival.loss if rival else curve[0].validation):
            raise PrattleError("Stopped before the LSTM had improved, so the store is as it was.")
        model = publish(catalog, name, {"lstm": part})
    if plot:
        from engine.inspection import plots

        seconds, training, validation = zip(*curve, strict=True)
        lines = {"training text (with dropout)": training, "validation text": validation}
        plots.curves(f"Loss of {name}", ("seconds", seconds), "nats a byte", lines).savefig(plot)
    return model
