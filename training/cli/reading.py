"""The command line's options for reading a corpus."""

from collections.abc import Callable
from functools import wraps
from inspect import Parameter, signature
from typing import Annotated, Any

from typer import Argument, Option

from training.corpus.options import ReadOptions, Split

Sources = Annotated[list[str], Argument(help="Files, folders, URLs, or - for standard input.")]
_FLAGS = {
    "raw": Annotated[bool, Option("--raw", help="One continuous text: no cleaning, no splitting.")],
    "format": Annotated[
        str | None,
        Option(metavar="NAME", help="Such as script, chat, table or text. Default: detected."),
    ],
    "field": Annotated[str | None, Option(help="The column or field that holds the text.")],
    "where": Annotated[
        list[str] | None,
        Option(metavar="FIELD=VALUE", help="Keep only such messages, as in speaker=ada."),
    ],
    "split": Annotated[
        Split | None, Option(help="Read as plain text. Default: judged from the text.")
    ],
    "encoding": Annotated[str | None, Option(help="Default: detected.")],
    "private": Annotated[
        bool | None,
        Option(
            "--private/--public",
            help="Whether it is people's own talk. Default: as before, or judged from the text.",
            show_default=False,
        ),
    ],
    "without": Annotated[
        list[str] | None, Option(metavar="SPEAKER", help="Leave out a person's messages, for good.")
    ],
}


def with_reading_flags(command: Callable[..., None]) -> Callable[..., None]:
    """Gives a command a flag for each of the `ReadOptions`, which it takes as `reading`."""

    @wraps(command)
    def run(**given: Any) -> None:
        chosen = {name: value for name in _FLAGS if (value := given.pop(name)) is not None}
        command(reading=ReadOptions(**chosen), **given)

    own = [it for it in signature(command).parameters.values() if it.name != "reading"]
    flags = [
        Parameter(name, Parameter.KEYWORD_ONLY, default=None, annotation=flag)
        for name, flag in _FLAGS.items()
    ]
    run.__signature__ = signature(command).replace(parameters=own + flags)  # type: ignore[attr-defined]
    return run
