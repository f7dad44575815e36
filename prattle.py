"""The `prattle` command: mounts each package's subcommands, and shows every mistake plainly."""

import atexit
import gc
import io
import signal
import sys
from typing import Annotated

import typer
from pydantic import ValidationError

import bot.cli
import engine.cli.app
import training.cli.app
from engine.cli.terminal import Json, show, tell
from engine.errors import PrattleError, describe
from training.cli.train import show_demo

app = typer.Typer(
    help="Continue text in the voice of a corpus, with a Markov chain or an LSTM.",
    add_completion=False,
    context_settings={"max_content_width": 110},
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
for package in (training.cli.app, engine.cli.app, bot.cli):
    app.add_typer(package.app)


def _print_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        show(f"prattle {version('prattle-bot')}")
        raise typer.Exit


@app.callback()
def _options(
    _version: Annotated[
        bool,
        typer.Option(
            "--version", callback=_print_version, is_eager=True, help="Show the version and exit."
        ),
    ] = False,
) -> None:
    pass


@app.command()
def demo(as_json: Json = False) -> None:
    """Try both models on a built-in corpus, then chat."""
    from bot.chat import chat

    name = show_demo(as_json=as_json)
    if sys.stdin.isatty() and sys.stdout.isatty():
        chat(as_json=as_json, model=name)


def _tune_process() -> None:
    # Imports and tables make many objects and few cycles. So collections are few, and the middle
    # generation is kept small enough that walking it holds up no reply.
    gc.set_threshold(20_000, 1, 150)
    atexit.register(gc.freeze)


def main() -> None:
    _tune_process()
    for name in ("SIGTERM", "SIGHUP"):  # unwind, as for Ctrl-C, so that nothing half made is left
        if (stop := getattr(signal, name, None)) and signal.getsignal(stop) is signal.SIG_DFL:
            signal.signal(stop, lambda number, _frame: sys.exit(128 + number))
    for stream in (sys.stdin, sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    try:
        sys.exit(app(prog_name="prattle", standalone_mode=False))
    except PrattleError as error:
        tell(str(error))
    except ValidationError as error:
        tell(describe(error))
    except typer.TyperException as error:
        tell(getattr(error, "format_message", error.__str__)())
    except OSError as error:
        tell(f"{error.filename or 'Error'}: {error.strerror or error}.")
    except MemoryError:
        tell("There is not enough memory. Try a smaller corpus, or a lower --order.")
    sys.exit(1)


if __name__ == "__main__":
    main()
