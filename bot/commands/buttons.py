"""What the buttons under a reply do."""

from bot.button_state import Action, ButtonState
from bot.calls import Answer, Call
from bot.commands.generating import MAX_SEED, respond
from bot.servers.voting import Posted
from bot.services import Services
from engine.errors import PrattleError
from engine.requests import Generator, StepsTaken
from engine.text.endings import SENTENCE_END

_VOTES = {Action.LIKE: 1, Action.DISLIKE: -1}


def offered(state: ButtonState, *, in_server: bool) -> list[Action]:
    """Votes teach a server's chain, so no other reply has them."""
    votable = in_server and state.generator is Generator.MARKOV
    return [action for action in Action if votable or action not in _VOTES]


async def press(
    action: Action, state: ButtonState, reply: Posted, services: Services, call: Call
) -> Answer:
    opening, server = reply.text[: state.given], call.caller.server
    if action is Action.AGAIN and state.topic:
        return await respond(services, call, state.request(about=opening[-state.topic :]))
    if action is Action.AGAIN:
        return await respond(services, call, state.request(opening))
    if action is Action.CONTINUE:
        return await respond(services, call, state.request(_tail(reply.text)))
    if server is None:
        raise PrattleError("Votes work only in a server.")
    taken = await services.ask(
        call, StepsTaken(model=state.model, text=reply.text, given=state.given)
    )
    ballot = server, call.caller.user, reply, taken.model, taken.steps, _VOTES[action]
    counted = await services.write(lambda: services.ballots.cast(*ballot))
    return Answer("Vote counted." if counted else "That is already your vote.", private=True)


def _tail(text: str) -> str:
    """As much of the end as a seed may hold, from the start of a sentence or else of a word."""
    if len(text) <= MAX_SEED:
        return text
    text = text[-MAX_SEED:]
    end = SENTENCE_END.search(text)
    return (end and text[end.end() :].lstrip()) or text.split(maxsplit=1)[-1]
