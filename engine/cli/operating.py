"""`prattle worker` and `doctor`."""

from dataclasses import asdict

import typer

from engine.cli.terminal import Json, result, start_logging, stop_signals
from engine.errors import PrattleError
from engine.settings import Settings

app = typer.Typer()


@app.command()
def worker() -> None:
    """Answer the bot's requests from Redis. Run as many as you like."""
    with stop_signals() as stop:
        from engine.serving.worker import run

        settings = Settings.load()
        if settings.queue is None:
            raise PrattleError(
                "A worker needs REDIS_URL. Without Redis, prattle bot needs no worker."
            )
        start_logging()
        run(settings, settings.queue.get_secret_value(), stop)


@app.command()
def doctor(as_json: Json = False) -> None:
    """Check the set-up, and say how to mend it."""
    from engine.cli.doctor import Verdict, examine

    healthy = True
    for finding in examine():
        healthy &= finding.verdict is not Verdict.FAULT
        result(as_json, asdict(finding), f"{finding.verdict:<8}{finding.subject}: {finding.detail}")
    if not healthy:
        raise typer.Exit(1)
