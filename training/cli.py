"""`prattle train`, `sync` and `evaluate`."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from engine.cli.terminal import Json, Name, Replace, open_catalog, result, tell
from engine.errors import PrattleError
from engine.models.audience import parse_servers
from engine.models.names import check_name, name_from
from engine.models.records import Kind, Layout
from engine.requests import Generator
from engine.text.tokens import Unit
from training import previewing
from training.corpus.readers.reading import ReadOptions
from training.reading_options import Encoding, Field, Private, Raw, Sources, Split, Where, Without

app = typer.Typer()
app.add_typer(previewing.app)


@app.command()
def train(
    sources: Sources,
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
    raw: Raw = False,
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
    private: Private = None,
    without: Without = None,
    field: Field = None,
    where: Where = None,
    split: Split = None,
    encoding: Encoding = None,
    plot: Annotated[Path | None, Option(help="Draw the LSTM's loss curve to this file.")] = None,
    as_json: Json = False,
) -> None:
    """Make a model from text."""
    from training import pipeline
    from training.corpus.loading import load
    from training.corpus.sources import stem
    from training.options import Options
    from training.summary import plot_curve, summarise

    options = Options(
        only=only,
        unit=unit,
        order=order,
        minutes=minutes,
        from_scratch=from_scratch,
        servers=parse_servers(",".join(servers)) if servers else None,
        raw=raw,
        field=field,
        where=tuple(where or ()),
        split=split,
        encoding=encoding,
        private=private,
        without=tuple(without or ()),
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
        trained = pipeline.train(catalog, name, corpus, options, resume=resume, replace=replace)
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


@app.command()
def sync(
    folder: Annotated[Path, Argument(exists=True, file_okay=False)], as_json: Json = False
) -> None:
    """Train what is new or changed in a folder: a model for each entry."""
    from training import syncing

    failed = False
    with open_catalog() as catalog:
        for step in syncing.sync(catalog, folder):
            result(as_json, asdict(step), f"{step.name}, {step.part}: {step.outcome}")
            failed |= step.failed
    if failed:
        raise typer.Exit(1)


@app.command()
def evaluate(
    name: Name,
    file: Annotated[str, Argument(help="Text that the model was not trained on.")],
    raw: Raw = False,
    field: Field = None,
    dictionary: Annotated[
        str | None, Option(help="A further text whose words count as real.")
    ] = None,
    as_json: Json = False,
) -> None:
    """Score each generator on held-out text."""
    from training.corpus.loading import load
    from training.evaluation import report

    with open_catalog() as catalog:
        model, store = catalog.get(name), catalog.store
        raw = raw or all(part.layout is Layout.RAW for part in model.parts.values())
        corpus = load([file], ReadOptions(raw=raw, field=field), tell)
        extra = [load([dictionary], ReadOptions(raw=True), tell)] if dictionary else []
        bits = report.bits_per_byte(store, model, corpus)
        known = report.dictionary(store, model, [corpus, *extra])
        samples = {key: report.quality(store, model, Generator(key), known) for key in bits}
    lines = ["          bits a byte  real words  copied  closed"]
    for key, shares in samples.items():
        closed = "-" if shares.closed is None else f"{shares.closed:.0%}"
        lines.append(
            f"{key:<10}{bits[key]:11.3f}{shares.real_words:12.1%}{shares.copied:8.1%}{closed:>8}"
        )
    data = {
        "model": model.name,
        "bits_per_byte": bits,
        "samples": {k: asdict(v) for k, v in samples.items()},
    }
    result(as_json, data, "\n".join(lines))
