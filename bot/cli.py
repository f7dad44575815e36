"""`prattle bot` and `prattle chat`."""

import typer

from engine.cli.terminal import Json, start_logging, stop_signals
from engine.errors import PrattleError
from engine.settings import Settings

app = typer.Typer()


@app.command()
def bot() -> None:
    """Run the Discord bot."""
    settings = Settings.load()
    if settings.discord_token is None:
        raise PrattleError(
            "Set DISCORD_TOKEN in .env or the environment; docs/discord.md says how."
        )
    with stop_signals() as stop:
        import asyncio

        from bot.gateway.running import run

        start_logging()
        asyncio.run(run(settings, settings.discord_token.get_secret_value().strip(), stop))


@app.command()
def chat(as_json: Json = False) -> None:
    """Type the bot's commands in a terminal, or pipe them in."""
    from bot.chat import chat

    chat(as_json=as_json)
