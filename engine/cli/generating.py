"""`prattle markov`, `lstm`, `blend`, `ask` and `scene`."""

from random import Random
from typing import Annotated

import typer
from typer import Argument, Option

from engine.cli.terminal import Json, open_catalog, result, tell
from engine.errors import PrattleError
from engine.models.voices import choose_voice
from engine.replies import Reply
from engine.requests import Generator, Request, length_for, parse_polish, parse_temperature
from engine.scenes import DEFAULT_LINES, scene_of
from engine.settings import Settings
from engine.text.blocklist import standing_words
from engine.text.care import check_answerable

app = typer.Typer()
_BATCH = 32

Seed = Annotated[str, Argument(help="Text to continue.")]
Model = Annotated[str | None, Option("--model", "-m", help="Default: the store's default.")]
VoiceName = Annotated[
    str | None,
    Option("--voice", "--as", help="A model, a speaker, model/speaker, or a mix: romeo:3+juliet."),
]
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
        voice: VoiceName = None,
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
            voice=voice,
            temperature=temperature,
            polish=polish,
            length=length_for(min_length) if length is None else length,
            min_length=min_length,
            fill=fill,
            random_seed=random_seed,
            allow_copies=allow_copies,
            order=order,
            about=about,
        )
        _print_replies(request, count, as_json)


for _generator in Generator:
    _add_command(_generator)


@app.command()
def ask(
    voice: Annotated[str, Argument(help="Who answers: a model, a speaker or a mix.")],
    message: Annotated[str, Argument(help="What to say to them.")],
    model: Model = None,
    temperature: Temperature = None,
    polish: Polish = 1,
    count: Count = 1,
    random_seed: RandomSeed = None,
    as_json: Json = False,
) -> None:
    """Say something to a voice, and get its answer."""
    if not message.strip():
        raise PrattleError("Give a message to answer.")
    check_answerable(message)
    request = Request(
        generator=Generator.MARKOV,
        in_reply_to=message,
        model=model,
        voice=voice,
        temperature=temperature,
        polish=polish,
        random_seed=random_seed,
    )
    _print_replies(request, count, as_json)


@app.command()
def scene(
    voices: Annotated[list[str], Argument(help="Who takes turns.")],
    lines: Annotated[int, Option(min=1, max=1000, help="How many.")] = DEFAULT_LINES,
    about: Annotated[str, Option(help="A word for the first line.")] = "",
    model: Model = None,
    temperature: Temperature = None,
    polish: Polish = 1,
    random_seed: RandomSeed = None,
    as_json: Json = False,
) -> None:
    """Write a dialogue, in which each line answers the one before."""
    import asyncio

    from engine.service import Engine

    settings = Settings.load()
    asked = Request(
        generator=Generator.MARKOV,
        about=about,
        model=model,
        temperature=temperature,
        polish=polish,
        random_seed=random_seed,
        blocked=standing_words(settings),
    )

    async def play(engine: Engine) -> None:
        async def answer(request: Request) -> Reply:
            return engine.ask(request)

        async for line in scene_of(answer, asked, voices, lines):
            result(as_json, _data(line) | {"speaker": line.speaker}, f"{line.speaker}: {line.text}")

    with open_catalog() as catalog:
        for voice in voices:  # so that a mistake is found before anything is printed
            choose_voice(catalog, "markov", voice, model)
        asyncio.run(play(Engine(catalog.store, settings.cache_mb)))


def _data(reply: Reply) -> dict[str, object]:
    return {"text": reply.text, "model": reply.model, "voice": reply.voice, "note": reply.note}


def _print_replies(request: Request, count: int, as_json: bool) -> None:
    from engine.service import Engine

    settings, seeds = Settings.load(), Random(request.random_seed)
    request = request.but(blocked=standing_words(settings))

    def another() -> Request:
        if request.random_seed is None:
            return request
        return request.but(random_seed=seeds.getrandbits(63))

    with open_catalog() as catalog:
        engine, noted = Engine(catalog.store, settings.cache_mb), False
        for done in range(0, count, _BATCH):
            for reply in engine.answer([another() for _ in range(min(_BATCH, count - done))]):
                data = _data(reply.checked()) | {"temperature": request.temperature_used}
                result(as_json, data, reply.text)
                if reply.note and not noted:
                    tell(reply.note)
                    noted = True
