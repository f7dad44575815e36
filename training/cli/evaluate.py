"""`prattle evaluate`."""

from dataclasses import asdict
from typing import Annotated

from typer import Argument, Option

from engine.cli.terminal import Json, Name, open_catalog, result, tell
from engine.models.records import Layout
from engine.requests import Generator
from training.cli.reading import with_reading_flags
from training.corpus.options import ReadOptions


@with_reading_flags
def evaluate(
    name: Name,
    file: Annotated[str, Argument(help="Text that the model was not trained on.")],
    reading: ReadOptions,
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
        is_raw = all(part.layout is Layout.RAW for part in model.parts.values())
        corpus = load([file], ReadOptions(raw=True) if is_raw else reading, tell)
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
