"""Training's subcommands, in the order of the help."""

import typer

from training.cli import evaluate, preview, train

app = typer.Typer()
for command in (train.train, train.sync, evaluate.evaluate, preview.preview):
    app.command()(command)
