"""What every command shares: the store, printing, logging and stopping."""

import json
import logging
import re
import signal
import sys
import threading
from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager
from typing import Annotated

import typer

from engine.models.catalog import Catalog
from engine.settings import Settings
from engine.stores import open_store

Json = Annotated[bool, typer.Option("--json", help="Print one JSON object a line.")]
Name = Annotated[str, typer.Argument(help="A model's name.")]
Replace = Annotated[bool, typer.Option("--replace", help="Overwrite what has that name.")]
_CONTROLS = re.compile(r"[\0-\x08\x0b-\x1f\x7f-\x9f]")  # a corpus must not steer the terminal


@contextmanager
def open_catalog() -> Iterator[Catalog]:
    with closing(open_store(Settings.load())) as store:
        yield Catalog(store).refresh()


def show(text: str) -> None:
    print(_CONTROLS.sub("\ufffd", text.replace("\r\n", "\n")), flush=True)


def tell(text: str) -> None:
    """Progress and remarks go to standard error, apart from the results."""
    print(_CONTROLS.sub("\ufffd", text), file=sys.stderr, flush=True)


def result(as_json: bool, data: Mapping[str, object], text: str) -> None:
    show(json.dumps(data) if as_json else text)


def start_logging() -> None:
    logging.basicConfig(level=logging.INFO, format="%(asctime)s %(levelname)s %(message)s")


@contextmanager
def stop_signals() -> Iterator[threading.Event]:
    """Inside the block, Ctrl-C and SIGTERM only set the event. A second Ctrl-C is not held back."""
    stop = threading.Event()

    def ask_to_stop(number: int, _frame: object) -> None:
        if stop.is_set() and number == signal.SIGINT:
            raise KeyboardInterrupt
        stop.set()

    before = {n: signal.signal(n, ask_to_stop) for n in (signal.SIGINT, signal.SIGTERM)}
    try:
        yield stop
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)
