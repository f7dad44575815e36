"""A generated reply, and what the buttons under it do."""

from dataclasses import dataclass
from functools import partial

from bot.buttons import Press, State
from bot.calls import Answer, Call, Effect, Line
from bot.cast import tagged
from bot.commands.bylines import remove_button
from bot.commands.command import Action
from bot.commands.requests import MAX_LENGTH, MAX_SEED
from bot.markup import escape, small_print
from bot.servers.voting import Posted
from bot.services import Services
from engine.errors import PrattleError
from engine.replies import Reply
from engine.requests import Generator, Request, StepsTaken
from engine.text.endings import SENTENCE_END

_LABELS = {"again": "Again", "more": "Continue"}
_VOTE_LABELS = {"up": "👍", "down": "👎"}


@dataclass(frozen=True)
class Recipe(State):
    """How a reply was made. It holds no seed, only where the seed lies in the reply's text."""

    NUMBERS = "QffHBHHHH?"
    asker: int
    polish: float
    temperature: float
    length: int
    order: int  # 0 for the default
    given: int  # how much of the text came before the first generated step
    topic: int  # the length of the `about` word that ends there; 0 when it is a seed
    min_length: int
    edits: int  # how often the message has been changed in place
    answers: bool  # whether it was chosen to fit a message, which is not kept
    generator: Generator
    voice: str  # tagged

    def request(self, call: Call) -> Request:
        """The same request again, with no opening."""
        return Request(
            generator=self.generator,
            voice=call.cast.recall(self.voice),
            temperature=self.temperature,
            polish=self.polish,
            length=self.length,
            min_length=self.min_length,
            order=self.order or None,
        )


async def respond(services: Services, call: Call, request: Request, edits: int = 0) -> Answer:
    """Generated text, with its small print and buttons. With `edits`, it replaces another."""
    reply, cast, caller = await services.ask(call, request), call.cast, call.caller
    recipe = _recipe(request, reply, caller.user, edits)
    teaches = caller.server is not None and request.generator is Generator.MARKOV
    labels = _LABELS | _VOTE_LABELS if teaches else _LABELS
    buttons = [recipe.button(action, label) for action, label in labels.items()]
    polish = f"polish {request.polish:g}" * (request.polish != 1)
    facts = cast.caveat(reply), f"temperature {request.temperature_used:g}", polish, reply.note
    return Answer(
        reply.text,
        small_print=small_print(request.generator, [cast.label(reply.voice)], *facts),
        buttons=(*buttons, remove_button(caller.user, reply.voice, request.generator)),
        lines=(Line(cast.persona(reply), reply.text),),
        effect=Effect.REPLACE if edits else Effect.POST,
        is_apt=bool(reply.topic or reply.opening),
    )


def _recipe(request: Request, reply: Reply, asker: int, edits: int) -> Recipe:
    return Recipe(
        asker=asker,
        polish=request.polish,
        temperature=request.temperature_used,
        length=request.length,
        order=request.order or 0,
        given=len(request.seed) + reply.text.find(reply.topic) + len(reply.topic),
        topic=len(reply.topic),
        min_length=request.min_length,
        edits=edits % 2**16,
        answers=bool(reply.opening),
        generator=request.generator,
        voice=tagged(reply.voice),
    )


async def _again(press: Press, services: Services, call: Call) -> Answer:
    """The asker changes their reply in place. Anyone else gets a reply of their own."""
    recipe = Recipe.of(press.id)
    request, given = recipe.request(call), press.text[: recipe.given]
    if recipe.answers:
        end = SENTENCE_END.search(press.text)
        request = request.but(like=press.text[: end.end()] if end else press.text)
    elif recipe.topic:
        request = request.but(about=given[-recipe.topic :])
    else:
        request = request.but(seed=given)
    in_place = call.caller.user == recipe.asker
    return await respond(services, call, request, (recipe.edits + 1) * in_place)


async def _continue(press: Press, services: Services, call: Call) -> Answer:
    """Likewise, for as long as the message has room."""
    recipe = Recipe.of(press.id)
    request = recipe.request(call)
    room = MAX_LENGTH - len(call.cast.label(request.voice or "")) - len(escape(press.text))
    if call.caller.user == recipe.asker and room >= recipe.length:
        return await respond(services, call, request.but(seed=press.text), recipe.edits + 1)
    return await respond(services, call, request.but(seed=_tail(press.text)))


async def _vote(vote: int, press: Press, services: Services, call: Call) -> Answer:
    if (server := call.caller.server) is None:
        raise PrattleError("Votes work only in a server.")
    recipe = Recipe.of(press.id)
    steps = StepsTaken(voice=call.cast.recall(recipe.voice), text=press.text, given=recipe.given)
    taken = await services.ask(call, steps)
    posted = Posted(press.message, press.written, press.text, recipe.edits)
    ballot = server, call.caller.user, posted, taken.models, taken.steps, vote
    counted = await services.write(lambda: services.ballots.cast(*ballot))
    return Answer("Vote counted." if counted else "That is already your vote.", private=True)


def _tail(text: str) -> str:
    """As much of the end as a seed may hold, from the start of a sentence or else of a word."""
    if len(text) <= MAX_SEED:
        return text
    text = text[-MAX_SEED:]
    end = SENTENCE_END.search(text)
    return (end and text[end.end() :].lstrip()) or text.split(maxsplit=1)[-1]


ACTIONS = (
    Action("again", _again),
    Action("more", _continue),
    Action("up", partial(_vote, 1), is_quiet=True),
    Action("down", partial(_vote, -1), is_quiet=True),
)
