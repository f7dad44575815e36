"""The bot's commands in a terminal."""

import asyncio
import sys
from collections.abc import Iterator
from contextlib import closing, suppress
from importlib import import_module

from bot.buttons import Button, Press
from bot.calls import Answer, Caller
from bot.dispatcher import Dispatcher
from bot.services import Services
from engine.cli.terminal import result, tell
from engine.models.records import Access
from engine.serving.local import LocalClient
from engine.settings import Settings
from engine.stores import open_store

# The terminal is server 0.
_OPERATOR = Caller(0, channel=0, server=0, name="you", manages_server=True, access=Access.HOST)


def chat(*, as_json: bool = False, model: str | None = None) -> None:
    settings = Settings.load().model_copy(update={"servers": ()})
    with closing(open_store(settings)) as store, asyncio.Runner() as runner:
        services = Services(settings, store, LocalClient(store, settings.cache_mb), model)
        terminal = _Terminal(Dispatcher(services, cooldown=0), as_json)
        for line in filter(str.strip, _lines(settings.prefix)):
            runner.run(terminal.hear(line))
        runner.run(services.aclose())


class _Terminal:
    """A quiz has one player here, and no clock: typing a button's number or name ends the round."""

    def __init__(self, dispatcher: Dispatcher, as_json: bool) -> None:
        self._dispatcher, self._as_json = dispatcher, as_json
        self._round = Answer()  # the one that is open, if any

    async def hear(self, line: str) -> None:
        dispatcher, game = self._dispatcher, self._round.game
        if not (game and (button := self._button(line))):
            answer = await dispatcher.hear(_OPERATOR, line, addressed=True)
            self._show(answer or Answer("There is no such command. Type help to see them."))
            return
        await dispatcher.press(_OPERATOR, Press(button.id))
        self._round = Answer()
        self._show(answer := await dispatcher.advance(_OPERATOR, game))
        if answer.game:
            self._show(answer := await dispatcher.advance(_OPERATOR, game))
        if not answer.game:
            del dispatcher.services.games[_OPERATOR.channel]

    def _button(self, line: str) -> Button | None:
        typed = line.strip().casefold()
        numbered = enumerate(self._round.buttons, 1)
        return next((it for n, it in numbered if typed in (str(n), it.label.casefold())), None)

    def _show(self, answer: Answer) -> None:
        choices = []
        if answer.game and answer.game.round.is_open:
            self._round, choices = answer, [button.label for button in answer.buttons]
        menu = "   ".join(f"[{n}] {label}" for n, label in enumerate(choices, 1))
        parts = {"text": answer.text, "table": answer.table, "small_print": answer.small_print}
        shown = [
            answer.text,
            answer.table,
            menu,
            answer.small_print and f"  ({answer.small_print})",
        ]
        result(self._as_json, {**parts, "choices": choices}, "\n".join(filter(None, shown)))


def _lines(prefix: str) -> Iterator[str]:
    if not sys.stdin.isatty():
        yield from sys.stdin
        return
    with suppress(ImportError):  # gives `input` a history, where Python has it
        import_module("readline")
    tell(f"Try {prefix}markov It was, or {prefix}help. Ctrl-C leaves.")
    with suppress(EOFError, KeyboardInterrupt):
        while True:
            yield input("> ")
    tell("")
