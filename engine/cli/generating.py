"""`prattle markov`, `lstm` and `blend`."""

from random import Random
from typing import Annotated, Any

import typer
from typer import Argument, Option

from engine.cli.terminal import Json, open_catalog, result, tell
from engine.requests import DEFAULT_LENGTH, Generator, Request, parse_temperature
from engine.settings import Settings
from engine.text.blocklist import standing_words

app = typer.Typer()
_BATCH = 32

Seed = Annotated[str, Argument(help="Text to continue.")]
Model = Annotated[str | None, Option("--model", "-m", help="Default: the store's default.")]
Temperature = Annotated[
    float | None,
    Option("--temperature", "--temp", "-t", parser=parse_temperature, metavar="T", help="0 to 5."),
]
Length = Annotated[int, Option(help="The most characters to add.")]
Count = Annotated[int, Option(min=1, help="How many results.")]
Fill = Annotated[bool, Option("--fill", help="Run to the length, through sentence ends.")]
RandomSeed = Annotated[int | None, Option(help="Makes the text repeatable.")]
AllowCopies = Annotated[bool, Option("--allow-copies", help="Do not avoid copying the corpus.")]


@app.command()
def markov(
    context: typer.Context,
    seed: Seed = "",
    model: Model = None,
    temperature: Temperature = None,
    length: Length = DEFAULT_LENGTH,
    count: Count = 1,
    fill: Fill = False,
    random_seed: RandomSeed = None,
    order: Annotated[int | None, Option(help="Tokens of context. Default: 2 words.")] = None,
    allow_copies: AllowCopies = False,
    about: Annotated[str, Option(help="A word to put anywhere in the sentence.")] = "",
    as_json: Json = False,
) -> None:
    """Continue text with the Markov chain."""
    _generate(Generator.MARKOV, **context.params)


@app.command("blend", help="Continue text with the LSTM mixed with n-grams.")
@app.command("lstm", help="Continue text with the LSTM.")
def network(
    context: typer.Context,
    seed: Seed = "",
    model: Model = None,
    temperature: Temperature = None,
    length: Length = DEFAULT_LENGTH,
    count: Count = 1,
    fill: Fill = False,
    random_seed: RandomSeed = None,
    allow_copies: AllowCopies = False,
    as_json: Json = False,
) -> None:
    _generate(Generator(str(context.info_name)), **context.params)


def _generate(generator: Generator, count: int, as_json: bool, **options: Any) -> None:
    from engine.service import Engine

    settings = Settings.load()
    request = Request(generator=generator, blocked=standing_words(settings), **options)
    seeds = Random(request.random_seed)

    def another() -> Request:
        if request.random_seed is None:
            return request
        return request.model_copy(update={"random_seed": seeds.getrandbits(63)})

    with open_catalog() as catalog:
        engine, noted = Engine(catalog.store, settings.cache_mb), False
        for done in range(0, count, _BATCH):
            for reply in engine.answer([another() for _ in range(min(_BATCH, count - done))]):
                data = reply.checked().model_dump(include={"text", "model", "note"})
                result(as_json, data | {"temperature": request.heat}, reply.text)
                if reply.note and not noted:
                    tell(reply.note)
                    noted = True
