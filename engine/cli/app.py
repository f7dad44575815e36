"""The engine's subcommands. Each imports what only it needs, so that all of them start quickly."""

import typer

from engine.cli import generating, inspecting, managing, operating

app = typer.Typer()
for _group in (generating, inspecting, managing, operating):
    app.add_typer(_group.app)
