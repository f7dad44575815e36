"""`prattle bot`, `chat` and `rename`, which reaches into servers' settings."""

import typer

from engine.cli.terminal import Json, Name, open_catalog, result, start_logging, stop_signals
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


@app.command()
def rename(old: Name, new: str, as_json: Json = False) -> None:
    """Give a model another name. Votes and defaults go with it."""
    from bot.servers.settings import follow_rename
    from engine.models.renaming import rename

    with open_catalog() as catalog:
        old = rename(catalog, old, new)
        follow_rename(catalog.store, old, new)
    result(as_json, {"name": new}, f"{old} is now {new}.")
