"""Keeping a store in step with a folder: one model for each file or subfolder."""

import hashlib
import os
import tomllib
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from engine.cli.terminal import tell
from engine.errors import PrattleError, describe
from engine.models.catalog import Catalog
from engine.models.names import name_from
from engine.models.records import KINDS, Kind
from training.corpus import digest, sources
from training.corpus.loading import READERS, load
from training.demo import ensure_demo
from training.pipeline import Options, StoppedError, retire, train

OPTIONS_FILE = "prattle.toml"
_IRRELEVANT: dict[Kind, set[str]] = {
    "markov": {"only", "servers", "minutes", "from_scratch"},
    "lstm": {"only", "servers", "unit", "order"},
}


@dataclass(frozen=True)
class Outcome:
    name: str
    part: Kind
    outcome: str
    failed: bool = False


def sync(catalog: Catalog, folder: Path) -> Iterator[Outcome]:
    """Every Markov part comes first, so that the bot can answer while the LSTMs train."""
    entries = _entries(folder)
    tables = _read_options(folder / OPTIONS_FILE)
    for name in tables.keys() - entries.keys():
        tell(f"{OPTIONS_FILE} has options for {name}, but nothing in the folder has that name.")
    for kind in KINDS:
        if kind == "lstm" and hasattr(os, "nice"):
            os.nice(10)
        for name, paths in list(entries.items()):
            try:
                options = _options(tables.get(name, {}))
                if kind in options.kinds:
                    yield Outcome(name, kind, _update(catalog, name, paths, kind, options))
                    _retire_unwanted(catalog, name, options)
            except StoppedError:
                raise
            except (PrattleError, OSError) as error:
                yield Outcome(name, kind, str(error), failed=True)
                del entries[name]
    if all(model.demo for model in catalog.refresh().models()):
        ensure_demo(catalog)


def _entries(folder: Path) -> dict[str, list[Path]]:
    entries: dict[str, list[Path]] = {}
    tops = {file.relative_to(folder).parts[0] for file in sources.files_in(folder)}
    for top in sorted(tops - {OPTIONS_FILE}):
        entries.setdefault(name_from(sources.stem(str(folder / top))), []).append(folder / top)
    return entries


def _read_options(file: Path) -> dict[str, Any]:
    try:
        return tomllib.loads(file.read_text("utf-8-sig")) if file.exists() else {}
    except ValueError as error:
        raise PrattleError(f"{file} is not valid TOML: {error}.") from None


def _options(table: object) -> Options:
    try:
        return Options.model_validate(table)
    except ValidationError as error:
        raise PrattleError(f"In {OPTIONS_FILE}, {describe(error)}") from None


def _update(catalog: Catalog, name: str, paths: list[Path], kind: Kind, options: Options) -> str:
    if len(paths) > 1:
        raise PrattleError(f"{paths[0].name} and {paths[1].name} would have one name. Rename one.")
    relevant = options.model_dump_json(exclude=_IRRELEVANT[kind], exclude_defaults=True)
    stamp = _stamp(paths[0], relevant)
    old = catalog.refresh().find(name)
    origin = old.parts[kind].origin if old and kind in old.parts else None
    if origin and not (origin.stamp or origin.built_in):
        raise PrattleError(f"{name} was not made by sync. Remove it, or rename {paths[0].name}.")
    if old and options.servers is not None and options.servers != old.servers:
        catalog.limit(name, options.servers)
    if origin and (origin.stamp, origin.readers) == (stamp, READERS):
        return "up to date"
    corpus = load([str(paths[0])], options, tell)
    same = origin and (origin.stamp, origin.text) == (stamp, corpus.origin.text)
    if same and not (corpus.speakers or corpus.origin.from_chats):
        return "up to date"  # today's readers find nothing new in it
    corpus = replace(corpus, origin=corpus.origin.model_copy(update={"stamp": stamp}))
    trained = train(catalog, name, corpus, options.model_copy(update={"only": kind}))
    if trained.stopped:
        raise StoppedError("Stopped. The next sync trains what is left.")
    if trained.note:
        retire(catalog, name, kind)
    return trained.note or "trained"


def _retire_unwanted(catalog: Catalog, name: str, options: Options) -> None:
    """A part that sync made, and now leaves out, must not go on speaking the old text."""
    model = catalog.refresh().find(name)
    for kind, part in model.parts.items() if model else ():
        if kind not in options.kinds and part.origin.stamp:
            retire(catalog, name, kind)


def _stamp(path: Path, options: str) -> str:
    """By content, since copying a folder or a volume changes its files' times."""
    parts = [options.encode()]
    for file in sources.files_in(path):
        with file.open("rb") as stream:
            parts.append(hashlib.file_digest(stream, "sha256").digest())
    return digest(b"".join(parts))
