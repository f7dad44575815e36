"""`prattle models`, `default`, `limit`, `remove`, `export`, `import`, `backup` and `restore`."""

from pathlib import Path
from typing import Annotated

import typer

from engine.cli.terminal import Json, Name, Replace, open_catalog, result, tell
from engine.errors import PrattleError
from engine.models import audience, publishing
from engine.models.catalog import NO_MODEL
from engine.models.records import in_bits

app = typer.Typer()


@app.command()
def models(as_json: Json = False) -> None:
    """List the models in the store."""
    with open_catalog() as catalog:
        for name, model, line in catalog.listing():
            if model:
                data = model.model_dump(exclude={str(k): {"speakers", "loss"} for k in model.parts})
                if model.lstm:
                    data["lstm"]["bits_per_byte"] = in_bits(model.lstm.loss)
                data["private"] = model.private
                data["default"] = model is catalog.choose(None, None)
                data["speakers"] = [
                    {"name": s.name, "messages": s.messages, "voice": f"{name}/{s.key}"}
                    for s in model.speakers
                ]
            else:
                data = {"name": name, "error": line}
            result(as_json, data, line)
        if not catalog.names():
            tell(" ".join(NO_MODEL))


@app.command()
def default(name: Name, as_json: Json = False) -> None:
    """Choose the model that is used when none is named."""
    with open_catalog() as catalog:
        name = catalog.set_default(name)
    result(as_json, {"name": name}, f"{name} is now the default.")


@app.command()
def limit(
    name: Name,
    servers: Annotated[str, typer.Argument(help="Their ids, with commas; or all.")],
    as_json: Json = False,
) -> None:
    """Say in which Discord servers a model may be used."""
    with open_catalog() as catalog:
        model = catalog.limit(name, audience.parse_servers(servers))
    data = {"name": model.name, "servers": model.servers}
    result(as_json, data, f"{model.name} is now {audience.describe(model)}.")


@app.command()
def remove(name: Name, as_json: Json = False) -> None:
    """Delete a model, and the votes on it."""
    with open_catalog() as catalog:
        name = publishing.remove(catalog, name)
    result(as_json, {"name": name}, f"Removed {name}.")


@app.command()
def export(name: Name, file: Path, replace: Replace = False, as_json: Json = False) -> None:
    """Write a model to one file, to share or move it."""
    from engine.transfer import export_model

    with open_catalog() as catalog:
        name = export_model(catalog, name, file, replace=replace).name
    result(as_json, {"name": name, "file": str(file)}, f"Wrote {name} to {file}.")


@app.command("import")
def import_(
    file: Path,
    name: Annotated[str | None, typer.Option(help="Default: the name in the file.")] = None,
    replace: Replace = False,
    as_json: Json = False,
) -> None:
    """Add a model from an exported file. No code in the file is run."""
    from engine.transfer import import_model

    with open_catalog() as catalog:
        name = import_model(catalog, file, name, tell, replace=replace).name
    result(as_json, {"name": name}, f"Imported {name}.")


@app.command()
def backup(file: Path, replace: Replace = False, as_json: Json = False) -> None:
    """Write every model, the default, and servers' settings and votes to one file."""
    from engine.transfer import back_up

    with open_catalog() as catalog:
        if not catalog.names():
            raise PrattleError(*NO_MODEL)
        names = back_up(catalog, file, replace=replace)
    result(as_json, {"names": names, "file": str(file)}, f"Wrote {', '.join(names)} to {file}.")


@app.command()
def restore(file: Path, replace: Replace = False, as_json: Json = False) -> None:
    """Add all that a backup holds to the store. No code in the file is run."""
    from engine.transfer import restore

    with open_catalog() as catalog:
        names = restore(catalog, file, tell, replace=replace)
    result(as_json, {"names": names}, f"Restored {', '.join(names)}.")
