"""`prattle inspect`."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from engine.cli.generating import Temperature
from engine.cli.terminal import Json, Name, open_catalog, result
from engine.inspection import distributions as inspection
from engine.inspection.distributions import Overview, bars, visible

app = typer.Typer()
_TOP, _TOP_PLOTTED = 15, 40


@app.command()
def inspect(
    name: Name,
    context: Annotated[str | None, typer.Argument(help="Text whose next token to show.")] = None,
    temperature: Temperature = None,
    top: Annotated[int | None, typer.Option(min=1, help="Default: 15; in JSON, all.")] = None,
    plot: Annotated[Path | None, typer.Option(help="Also draw it: .png, .svg or .pdf.")] = None,
    as_json: Json = False,
) -> None:
    """Show what follows a context, or an overview of the tables."""
    if plot:
        from engine.inspection import plots

        plots.check_target(plot)
    heat, plotted = 1.0 if temperature is None else temperature, min(top or _TOP, _TOP_PLOTTED)
    with open_catalog() as catalog:
        chain = inspection.open_chain(catalog, name)
        if context is None:
            overview = inspection.overview(chain, top or _TOP)
            data, lines = asdict(overview), [*_describe(overview), overview.note]
            if plot:
                plots.transitions(inspection.overview(chain, plotted)).savefig(plot)
        else:
            shown = inspection.distribution(
                chain, context, heat, top or (None if as_json else _TOP)
            )
            data, lines = asdict(shown), [inspection.heading(shown), *bars(shown.next), shown.note]
            if plot:
                plots.temperature(inspection.distribution(chain, context, heat, plotted)).savefig(
                    plot
                )
    result(as_json, {"model": chain.part.version.name} | data, "\n".join(lines).rstrip())


def _describe(overview: Overview) -> list[str]:
    lines = []
    for table in overview.tables:
        commonest = ", ".join(f"“{visible(text)}” {count:,}" for text, count in table.commonest[:4])
        lines.append(f"Order {table.order}: {table.contexts:,} contexts. {commonest}")
    heading = "Where the order-1 chain spends its time (its stationary distribution):"
    return [*lines, "", heading, *bars(overview.stationary)]
