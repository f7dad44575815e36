"""Keeping a store in step with a folder: one model for each file or subfolder."""

import hashlib
import os
import tomllib
from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from engine.errors import PrattleError, describe
from engine.models import audience
from engine.models.catalog import Catalog
from engine.models.names import name_from
from engine.models.records import KINDS, Kind, Model
from training.corpus import demo, digest, sources
from training.corpus.loading import READERS, load, places_of
from training.options import Options
from training.pipeline import StoppedError, retire, train
from training.watching import Watcher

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


def sync(catalog: Catalog, folder: Path, watcher: Watcher) -> Iterator[Outcome]:
    """Every Markov part comes first, so that the bot can answer while the LSTMs train."""
    entries = _entries(folder)
    tables = _read_options(folder / OPTIONS_FILE)
    for name in tables.keys() - entries.keys() - set(catalog.names()):
        watcher.tell(
            f"{OPTIONS_FILE} has options for {name}, but nothing in the folder has that name."
        )
    for kind in KINDS:
        if kind == "lstm" and hasattr(os, "nice"):
            os.nice(10)
        for entry, paths in list(entries.items()):
            name = entry
            try:
                renamed = _renamed(catalog, entry, paths[0], entries)
                name = renamed.name if renamed else entry
                options = _options(tables.get(entry, {}), tables.get(name, {}))
                if kind in options.kinds:
                    if renamed:
                        _check_same(renamed, paths[0], kind, options)
                    yield Outcome(name, kind, _update(catalog, name, paths, kind, options, watcher))
                    _retire_unwanted(catalog, name, options)
            except StoppedError:
                raise
            except (PrattleError, OSError) as error:
                yield Outcome(name, kind, str(error), failed=True)
                del entries[entry]
    if all(model.demo for model in catalog.refresh().models()):
        ensure_demo(catalog, watcher)


def ensure_demo(catalog: Catalog, watcher: Watcher) -> None:
    """Train whichever part is missing. An operator's own model of that name is left alone."""
    old = catalog.refresh().find(demo.NAME)
    if old and not old.demo:
        return
    for kind in KINDS:
        if not (old and kind in old.parts):
            train(catalog, demo.NAME, demo.corpus(), Options(only=kind), watcher)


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


def _options(*tables: object) -> Options:
    """A renamed model's table may have either name."""
    try:
        return Options.model_validate(next(filter(None, tables), {}))
    except ValidationError as error:
        raise PrattleError(f"In {OPTIONS_FILE}, {describe(error)}") from None


def _renamed(catalog: Catalog, entry: str, path: Path, entries: Collection[str]) -> Model | None:
    """The model that was made from a file of this name, if it has been given another."""
    if entry in catalog.refresh().names():
        return None
    for model in catalog.models():
        origins = (part.origin for part in model.parts.values() if part.origin.stamp)
        made_from_it = any(origin.names == (sources.short_name(str(path)),) for origin in origins)
        if made_from_it and model.name not in entries:
            return model
    return None


def _check_same(model: Model, path: Path, kind: Kind, options: Options) -> None:
    origins = [part.origin for part in model.parts.values()]
    if places_of([str(path)], options) in (origin.places for origin in origins):
        return
    if _stamp(path, kind, options) not in (origin.stamp for origin in origins):
        raise PrattleError(
            f"{model.name} was made from a {path.name} that may be another. If this is the same, "
            f"give the file the name {model.name}; if not, give it any other."
        )


def _update(
    catalog: Catalog, name: str, paths: list[Path], kind: Kind, options: Options, watcher: Watcher
) -> str:
    if len(paths) > 1:
        raise PrattleError(f"{paths[0].name} and {paths[1].name} would have one name. Rename one.")
    stamp, old = _stamp(paths[0], kind, options), catalog.refresh().find(name)
    origin = old.parts[kind].origin if old and kind in old.parts else None
    if origin and not (origin.stamp or origin.built_in):
        raise PrattleError(f"{name} was not made by sync. Remove it, or rename {paths[0].name}.")
    if old:
        old = _apply_terms(catalog, old, options, watcher)
    if origin and (origin.stamp, origin.readers) == (stamp, READERS):
        return "up to date"
    corpus = load([str(paths[0])], options, watcher.tell, old)
    same = origin and (origin.stamp, origin.text) == (stamp, corpus.origin.text)
    if same and kind == "lstm" and not (corpus.speakers or corpus.origin.private):
        return "up to date"  # today's readers find nothing new in it
    corpus = replace(corpus, origin=corpus.origin.but(stamp=stamp))
    servers = options.servers if not old or old.servers == options.servers else None
    trained = train(catalog, name, corpus, options.but(only=kind, servers=servers), watcher)
    if trained.model and trained.kinds:
        model = _apply_terms(catalog, trained.model, options, watcher)
        if not old or audience.describe(old) != audience.describe(model):
            watcher.tell(f"{model.name} is {audience.describe(model)}.")
    if trained.stopped:
        raise StoppedError("Stopped. The next sync trains what is left.")
    if trained.note:
        retire(catalog, name, kind)
    return trained.note or "trained"


def _apply_terms(catalog: Catalog, model: Model, options: Options, watcher: Watcher) -> Model:
    """Those of the options that say who may hear it. Leave to be public goes with its line."""

    def rule(model: Model) -> Model:
        privacy = options.privacy or ("private" if model.privacy == "private" else None)
        return audience.declared(audience.chosen(model, privacy), options.servers)

    revised = catalog.revise(model.name, rule)
    expected = options.servers, None if revised.servers == options.servers else model.servers
    if remark := audience.remark(revised, *expected):
        watcher.tell(remark)
    return revised


def _retire_unwanted(catalog: Catalog, name: str, options: Options) -> None:
    """A part that sync made, and now leaves out, must not go on speaking the old text."""
    model = catalog.refresh().find(name)
    for kind, part in model.parts.items() if model else ():
        if kind not in options.kinds and part.origin.stamp:
            retire(catalog, name, kind)


def _stamp(path: Path, kind: Kind, options: Options) -> str:
    """By content, since copying a folder or a volume changes its files' times."""
    parts = [options.model_dump_json(exclude=_IRRELEVANT[kind], exclude_defaults=True).encode()]
    for file in sources.files_in(path):
        with file.open("rb") as stream:
            parts.append(hashlib.file_digest(stream, "sha256").digest())
    return digest(b"".join(parts))
