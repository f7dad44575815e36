"""The command line's options for reading a corpus."""

from typing import Annotated

from typer import Argument, Option

from training.corpus.readers import reading

Sources = Annotated[list[str], Argument(help="Files, folders, URLs, or - for standard input.")]
Raw = Annotated[bool, Option("--raw", help="One continuous text: no cleaning, no splitting.")]
Field = Annotated[str | None, Option(help="The column or field that holds the text.")]
Where = Annotated[
    list[str] | None,
    Option(metavar="FIELD=VALUE", help="Keep only such messages, as in speaker=ada."),
]
Split = Annotated[
    reading.Split | None, Option(help="Read as plain text. Default: judged from the text.")
]
Private = Annotated[
    bool | None,
    Option(
        "--private/--public",
        help="Whether it is people's own talk. Default: as before, or judged from the text.",
        show_default=False,
    ),
]
Without = Annotated[
    list[str] | None, Option(metavar="SPEAKER", help="Leave out a person's messages, for good.")
]
Encoding = Annotated[str | None, Option(help="Default: detected.")]
