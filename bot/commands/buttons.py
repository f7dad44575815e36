"""What the buttons under a reply do."""

from dataclasses import replace

from bot.button_state import Action, ButtonState
from bot.calls import Answer, Call
from bot.commands.generating import MAX_LENGTH, MAX_SEED, respond
from bot.markup import escape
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
    action: Action, state: ButtonState, posted: Posted, services: Services, call: Call
) -> Answer:
    """The asker changes their reply in place. Anyone else gets a reply of their own."""
    if action in _VOTES:
        return await _vote(_VOTES[action], state, posted, services, call)
    opening, in_place = posted.text[: state.given], call.caller.user == state.asker
    room = MAX_LENGTH - len(state.voice) - len(escape(posted.text))
    if action is Action.AGAIN and state.answers:
        end = SENTENCE_END.search(posted.text)
        request = state.request(like=posted.text[: end.end()] if end else posted.text)
    elif action is Action.AGAIN:
        request = (
            state.request(about=opening[-state.topic :]) if state.topic else state.request(opening)
        )
    elif in_place := in_place and room >= state.length:
        request = state.request(posted.text)
    else:
        request = state.request(_tail(posted.text))
    answer = await respond(services, call, request)
    if in_place and answer.buttons:
        return replace(
            answer, replaces=True, buttons=replace(answer.buttons, edits=state.edits + 1)
        )
    return answer


async def _vote(
    vote: int, state: ButtonState, posted: Posted, services: Services, call: Call
) -> Answer:
    if (server := call.caller.server) is None:
        raise PrattleError("Votes work only in a server.")
    taken = await services.ask(
        call, StepsTaken(voice=state.voice, text=posted.text, given=state.given)
    )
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
