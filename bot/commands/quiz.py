"""`quiz`: who said it?"""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import partial
from random import Random

from bot.buttons import Press, State
from bot.calls import Answer, Call, Effect
from bot.commands.bylines import remove_button
from bot.commands.command import Action, Command
from bot.commands.options import Option
from bot.commands.requests import MODEL
from bot.games import ROUND_SECONDS, Game, Round
from bot.markup import small_print
from bot.services import Services
from engine.errors import PrattleError
from engine.models.voices import Share
from engine.quiz import best_known, line_up
from engine.text.blocklist import blocklist

_USUAL_ROUNDS, _LISTED = 5, 10  # the latter: players, in one line
_OF_MODEL = replace(MODEL, summary="Whose speakers to guess among", positional=True)
_ROUNDS = Option("rounds", f"How many rounds; {_USUAL_ROUNDS} by default", int, (1, 10))


@dataclass(frozen=True)
class _Move(State):
    """The answer stays in memory, since anyone can read a button's id."""

    NUMBERS = "IBB"
    game: int
    round: int
    choice: int = 0


async def _quiz(services: Services, call: Call) -> Answer:
    length = _ROUNDS.whole_number(call.values) or _USUAL_ROUNDS
    models = call.cast.models(call.values.get(_OF_MODEL.name))
    model = next((it for it in models if len(_speakers(call, it.name)) > 1), models[0])
    game = Game(model.name, call.caller.user, length)
    answer = await _next_round(game, services, call)
    if services.games.setdefault(call.caller.channel, game) is not game:
        raise PrattleError("A quiz is already running here.")
    return answer


async def advance(game: Game, services: Services, call: Call) -> Answer:
    """What a game says next: the answer to its round, or a new round."""
    return _reveal(game, call) if game.round.is_open else await _next_round(game, services, call)


def _speakers(call: Call, model: str) -> list[Share]:
    """Those whose names can stand on a button."""
    cast, is_blocked = call.cast, blocklist(call.blocked).finds
    return [it for it in cast.speakers(cast.catalog.get(model)) if not is_blocked(cast.title(it))]


async def _next_round(game: Game, services: Services, call: Call) -> Answer:
    if len(speakers := _speakers(call, game.model)) < 2:
        raise PrattleError(
            "A quiz needs a model with several speakers, such as a script or a chat."
        )
    earlier = [each.line.voice for each in game.rounds]
    choices, clue = line_up(best_known(speakers), earlier, Random())
    names = tuple(map(call.cast.title, choices))
    line = await services.ask(call, clue.but(names=names))
    game.rounds.append(Round(line, [share.name for share in choices]))
    move = _Move(game.id, len(game.rounds))
    guesses = (replace(move, choice=n).button("guess", name) for n, name in enumerate(names))
    buttons = *guesses, move.button("reveal", "Reveal", row=1), move.button("stop", "Stop", row=1)
    return replace(_shown(game, call, "Who said it? One guess each."), buttons=buttons)


def _reveal(game: Game, call: Call) -> Answer:
    right = _listed(game.names[player] for player in game.score())
    who = next((it for it in call.cast.shares if it.name == game.round.line.voice), None)
    told = [f"It was {call.cast.title(who) if who else 'a voice that is no longer here'}."]
    if game.round.guesses:
        told[0] += f" Right: {right}." if right else " No one got it."
    if game.scores:
        scores = _listed(f"{game.names[player]} {n}" for player, n in game.scores.most_common())
        told.append(f"{'Final scores' if game.is_over else 'Scores'}: {scores}")
    if game.is_over:
        told.append(game.ending or _verdict(game))
    answer = _shown(game, call, *told)
    return replace(answer, buttons=(remove_button(game.starter),), effect=Effect.REPLACE)


def _verdict(game: Game) -> str:
    best = max(game.scores.values(), default=0)
    winners = [game.names[player] for player, score in game.scores.items() if score == best > 0]
    return f"🏆 {_listed(winners)}" if winners else "No one scored."


def _listed(items: Iterable[str]) -> str:
    names = list(items)
    more = len(names) - _LISTED
    return ", ".join(names[:_LISTED]) + f" and {more} more" * (more > 0)


def _shown(game: Game, call: Call, *told: str) -> Answer:
    line = game.round.line
    facts = call.cast.caveat(line), f"round {len(game.rounds)} of {game.length}"
    return Answer(
        "\n".join([f"“{' '.join(line.text.split())}”", *told]),
        small_print=small_print("quiz", [game.model], *facts),
        game=None if game.is_over else game,
    )


def _game_of(move: _Move, services: Services, call: Call) -> Game:
    game = services.games.get(call.caller.channel)
    if not game or game.id != move.game:
        again = f"{call.server.prefix}quiz starts another."
        raise PrattleError(f"That quiz is over, perhaps because I was restarted. {again}")
    if move.round != len(game.rounds) or not game.round.is_open:
        raise PrattleError("That round is over.")
    return game


async def _guess(press: Press, services: Services, call: Call) -> Answer:
    move = _Move.of(press.id)
    _game_of(move, services, call).guess(call.caller.user, call.caller.name, move.choice)
    return Answer(f"Your guess is in. The answer comes within {ROUND_SECONDS} s.", private=True)


async def _call(ending: str, press: Press, services: Services, call: Call) -> Answer:
    game = _game_of(_Move.of(press.id), services, call)
    if not call.caller.controls(game.starter):
        raise PrattleError("Only the person who began the quiz, or a moderator, can do that.")
    game.call(ending)
    return Answer(effect=Effect.NONE)


ACTIONS = (
    Action("guess", _guess, is_quiet=True),
    Action("reveal", partial(_call, ""), is_quiet=True),
    Action("stop", partial(_call, "The quiz was stopped."), is_quiet=True),
)
COMMAND = Command(
    "quiz", "Play who said it: guess the speaker of a made-up line.", _quiz, (_OF_MODEL, _ROUNDS)
)
