"""`prattle train`, `sync` and `demo`."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from engine.cli.terminal import Json, Replace, open_catalog, result, tell
from engine.errors import PrattleError
from engine.models.audience import parse_servers
from engine.models.names import check_name, name_from
from engine.models.records import Kind
from engine.text.tokens import Unit
from training.cli.reading import Sources, with_reading_flags
from training.cli.terminal import TERMINAL
from training.corpus.options import ReadOptions


@with_reading_flags
def train(
    sources: Sources,
    reading: ReadOptions,
    name: Annotated[str | None, Option(help="Default: the first source's.")] = None,
    only: Annotated[Kind | None, Option(help="Train one part, and keep the other.")] = None,
    unit: Annotated[Unit, Option(help="What one step of the chain is.")] = Unit.WORD,
    order: Annotated[
        int | None, Option(help="The highest stored. Default: 3, or 5 for char.")
    ] = None,
    minutes: Annotated[
        float | None,
        Option(help="For the LSTM. Default: about a minute's work for each 500 KB, up to 5."),
    ] = None,
    from_scratch: Annotated[
        bool, Option("--from-scratch", help="Do not start from the base model.")
    ] = False,
    resume: Annotated[bool, Option("--resume", help="Go on from the stored LSTM.")] = False,
    replace: Replace = False,
    servers: Annotated[
        list[str] | None,
        Option(
            "--servers",
            "--server",
            metavar="IDS",
            help="The only Discord servers that may use it, or all.",
        ),
    ] = None,
    plot: Annotated[Path | None, Option(help="Draw the LSTM's loss curve to this file.")] = None,
    as_json: Json = False,
) -> None:
    """Make a model from text."""
    from training import pipeline
    from training.cli.summary import plot_curve, summarise
    from training.corpus.loading import load
    from training.corpus.sources import stem
    from training.options import Options

    options = Options(
        only=only,
        unit=unit,
        order=order,
        minutes=minutes,
        from_scratch=from_scratch,
        servers=parse_servers(",".join(servers)) if servers else None,
        **dict(reading),
    )
    name = check_name(name) if name else name_from(stem(sources[0]))
    if (resume or plot) and (only == "markov" or (resume and from_scratch)):
        raise PrattleError(
            "--resume and --plot are for the LSTM, and --resume excludes --from-scratch."
        )
    if plot:
        from engine.inspection.plots import check_target

        check_target(plot)
    with open_catalog() as catalog:
        old = catalog.find(name)
        corpus = load(sources, options, tell, old)
        if resume and old and old.markov and old.markov.origin.text == corpus.origin.text:
            options = options.but(only="lstm")
        if not replace:
            pipeline.check_replaceable(old, corpus, options)
        trained = pipeline.train(
            catalog, name, corpus, options, TERMINAL, resume=resume, replace=replace
        )
        del corpus
        if not (trained.model and trained.kinds):
            raise PrattleError(trained.note)
        if trained.note:
            tell(trained.note)
        if trained.stopped:
            tell("Stopped early, with the best weights so far. --resume goes on from them.")
        if plot and trained.curve:
            plot_curve(name, trained.curve, plot)
        summarise(catalog.store, trained.model, trained.kinds, as_json=as_json)


def sync(
    folder: Annotated[Path, Argument(exists=True, file_okay=False)], as_json: Json = False
) -> None:
    """Train what is new or changed in a folder: a model for each entry."""
    from training import syncing

    failed = False
    with open_catalog() as catalog:
        for step in syncing.sync(catalog, folder, TERMINAL):
            result(as_json, asdict(step), f"{step.name}, {step.part}: {step.outcome}")
            failed |= step.failed
    if failed:
        raise typer.Exit(1)


def show_demo(*, as_json: bool) -> str:
    """Returns the model's name."""
    from training.cli.summary import summarise
    from training.corpus.demo import NAME
    from training.syncing import ensure_demo

    with open_catalog() as catalog:
        ensure_demo(catalog, TERMINAL)
        model = catalog.get(NAME)
        summarise(catalog.store, model, model.parts, as_json=as_json)
    return NAME
