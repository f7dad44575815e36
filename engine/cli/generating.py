"""`prattle markov`, `lstm` and `blend`."""

from random import Random
from typing import Annotated

import typer
from typer import Argument, Option

from engine.cli.terminal import Json, open_catalog, result, tell
from engine.requests import Generator, Request, length_for, parse_polish, parse_temperature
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
Polish = Annotated[
    float, Option(parser=parse_polish, metavar="P", help="How hard to steer: 0 (not at all) to 2.")
]
Length = Annotated[
    int | None, Option(help="The most characters to add. Default: 300 more than the least.")
]
MinLength = Annotated[int, Option(help="The least characters to add, in whole sentences.")]
Count = Annotated[int, Option(min=1, help="How many results.")]
Fill = Annotated[bool, Option("--fill", help="Run to the length, through sentence ends.")]
RandomSeed = Annotated[int | None, Option(help="Makes the text repeatable.")]
AllowCopies = Annotated[bool, Option("--allow-copies", help="Do not avoid copying the corpus.")]
Order = Annotated[int | None, Option(help="For markov: tokens of context. Default: 2 words.")]
About = Annotated[str, Option(help="For markov: a word to put anywhere in the sentence.")]


_SUMMARIES = {
    Generator.MARKOV: "Continue text with the Markov chain.",
    Generator.LSTM: "Continue text with the LSTM.",
    Generator.BLEND: "Continue text with the LSTM mixed with n-grams.",
}


def _add_command(generator: Generator) -> None:
    @app.command(generator.value, help=_SUMMARIES[generator])
    def generate(
        seed: Seed = "",
        model: Model = None,
        temperature: Temperature = None,
        polish: Polish = 1,
        length: Length = None,
        min_length: MinLength = 0,
        count: Count = 1,
        fill: Fill = False,
        random_seed: RandomSeed = None,
        allow_copies: AllowCopies = False,
        order: Order = None,
        about: About = "",
        as_json: Json = False,
    ) -> None:
        request = Request(
            generator=generator,
            seed=seed,
            model=model,
            temperature=temperature,
            polish=polish,
            length=length_for(min_length) if length is None else length,
            min_length=min_length,
            fill=fill,
            random_seed=random_seed,
            allow_copies=allow_copies,
            order=order,
            about=about,
            blocked=standing_words(Settings.load()),
        )
        _print_replies(request, count, as_json)


for _generator in Generator:
    _add_command(_generator)


def _print_replies(request: Request, count: int, as_json: bool) -> None:
    from engine.service import Engine

    seeds = Random(request.random_seed)

    def another() -> Request:
        if request.random_seed is None:
            return request
        return request.model_copy(update={"random_seed": seeds.getrandbits(63)})

    with open_catalog() as catalog:
        engine, noted = Engine(catalog.store, Settings.load().cache_mb), False
        for done in range(0, count, _BATCH):
            for reply in engine.answer([another() for _ in range(min(_BATCH, count - done))]):
                data = reply.checked().model_dump(include={"text", "model", "note"})
                result(as_json, data | {"temperature": request.temperature_used}, reply.text)
                if reply.note and not noted:
                    tell(reply.note)
                    noted = True
