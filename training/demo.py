"""The built-in corpus: the prose of Python's reference manual, which comes with Python."""

import re
from collections.abc import Iterator

from engine.cli.terminal import open_catalog
from engine.models.catalog import Catalog
from engine.models.records import KINDS, Layout, Origin
from engine.text.stream import BOUNDARY
from training.corpus import Corpus, digest
from training.corpus.readers.text import paragraphs, sentences
from training.options import Options
from training.pipeline import train
from training.summary import summarise

NAME = "demo"
_NOT_PROSE = re.compile(r"::=|>>>|[=*+-]{3}|[|{}\[\]=#]")
_EMPHASIS = re.compile(r"\*+(\w[\w -]*)\*+")


def corpus() -> Corpus:
    data = b"".join(sentence.encode() + BOUNDARY for sentence in dict.fromkeys(_sentences()))
    origin = Origin(
        names=("Python's reference manual",), places=NAME, text=digest(data), built_in=True
    )
    return Corpus(data, Layout.SENTENCES, origin)


def _sentences() -> Iterator[str]:
    from pydoc_data.topics import topics

    blocks = paragraphs(map(str.strip, "\n\n".join(topics.values()).splitlines()))
    for sentence in sentences(_EMPHASIS.sub(r"\1", block) for block in blocks):
        if re.fullmatch(r"[A-Z].* .* .* .*\.", sentence) and not _NOT_PROSE.search(sentence):
            yield sentence


def ensure_demo(catalog: Catalog) -> None:
    """Train whichever part is missing. An operator's own model of that name is left alone."""
    old = catalog.refresh().find(NAME)
    if old and not old.demo:
        return
    for kind in KINDS:
        if not (old and kind in old.parts):
            train(catalog, NAME, corpus(), Options(only=kind))


def show_demo(*, as_json: bool) -> None:
    with open_catalog() as catalog:
        ensure_demo(catalog)
        model = catalog.get(NAME)
        summarise(catalog.store, model, model.parts, as_json=as_json)
