"""The bot's commands in a terminal."""

import asyncio
import sys
from collections.abc import Iterator
from contextlib import closing, suppress

from bot.calls import Answer, Caller
from bot.dispatcher import Dispatcher
from bot.services import Services
from engine.cli.terminal import result, tell
from engine.models.records import Access
from engine.serving.local import LocalClient
from engine.settings import Settings
from engine.stores import open_store

# The terminal is server 0.
_OPERATOR = Caller(user=0, channel=0, server=0, manages_server=True, access=Access.HOST)


def chat(*, as_json: bool = False, model: str | None = None) -> None:
    settings = Settings.load().model_copy(update={"servers": ()})
    with closing(open_store(settings)) as store, asyncio.Runner() as runner:
        services = Services(settings, store, LocalClient(store, settings.cache_mb), model)
        dispatcher = Dispatcher(services, cooldown=0)
        for line in filter(str.strip, _lines(settings.prefix)):
            answer = runner.run(dispatcher.hear(_OPERATOR, line, addressed=True))
            answer = answer or Answer("There is no such command. Type help to see them.")
            parts = {"text": answer.text, "table": answer.table, "small_print": answer.small_print}
            shown = [answer.text, answer.table, answer.small_print and f"  ({answer.small_print})"]
            result(as_json, parts, "\n".join(filter(None, shown)))
        runner.run(services.aclose())


def _lines(prefix: str) -> Iterator[str]:
    if not sys.stdin.isatty():
        yield from sys.stdin
        return
    with suppress(ImportError):  # gives `input` a history, where Python has it
        import readline  # noqa: F401
    tell(f"Try {prefix}markov It was, or {prefix}help. Ctrl-C leaves.")
    with suppress(EOFError, KeyboardInterrupt):
        while True:
            yield input("> ")
    tell("")
