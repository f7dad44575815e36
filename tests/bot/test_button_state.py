"""What buttons remember."""

from bot.button_state import Action, ButtonState
from engine.requests import Generator


def test_the_largest_ticket_fits_a_button():
    state = ButtonState(Generator.MARKOV, "m" * 40, 2**64 - 1, 1.234e-100, 1800, 16, 2000, 2000)
    assert len(state.encode(Action.AGAIN)) <= 100
    assert ButtonState.decode(state.encode(Action.AGAIN)) == (Action.AGAIN, state)
