"""`prattle inspect`."""

from dataclasses import asdict, replace
from pathlib import Path
from typing import Annotated

import typer

from engine.cli.generating import Temperature, VoiceName
from engine.cli.terminal import Json, open_catalog, result
from engine.inspection import display
from engine.requests import NextTokens, Query, Tables

app = typer.Typer()
_TOP, _TOP_PLOTTED = 15, 40


@app.command()
def inspect(
    name: Annotated[str, typer.Argument(help="A model, a speaker, or model/speaker.")],
    context: Annotated[str | None, typer.Argument(help="Text whose next token to show.")] = None,
    voice: VoiceName = None,
    temperature: Temperature = None,
    top: Annotated[int | None, typer.Option(min=1, help="Default: 15; in JSON, all.")] = None,
    plot: Annotated[Path | None, typer.Option(help="Also draw it: .png, .svg or .pdf.")] = None,
    as_json: Json = False,
) -> None:
    """Show what follows a context, or an overview of the tables."""
    from engine.service import Engine

    if plot:
        from engine.inspection import plots

        plots.check_target(plot)
    model, voice = (name, voice) if voice else (None, name)
    query: Query = Tables(model=model, voice=voice, top=top or _TOP)
    if context is not None:
        query = NextTokens(
            model=model,
            voice=voice,
            context=context,
            temperature=1 if temperature is None else temperature,
            top=top or (None if as_json else _TOP),
        )
    with open_catalog() as catalog:
        reply = Engine(catalog.store).ask(query)
    plotted = min(top or _TOP, _TOP_PLOTTED)
    if overview := reply.overview:
        data, lines = asdict(overview), [*display.describe(overview), overview.note]
        if plot:
            plots.transitions(overview, plotted).savefig(plot)
    elif shown := reply.distribution:
        data, lines = asdict(shown), [display.heading(shown), *display.bars(shown.next), shown.note]
        if plot:
            plots.temperature(replace(shown, next=shown.next[:plotted])).savefig(plot)
    result(as_json, {"model": reply.model, "voice": reply.voice} | data, "\n".join(lines).rstrip())
