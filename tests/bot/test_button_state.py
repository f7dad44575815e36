"""What buttons remember."""

from bot.button_state import Action, ButtonState
from engine.requests import Generator


def test_the_largest_state_fits_a_button():
    numbers = 2**64 - 1, 1.234e-100, 1800, 16, 2000, 2000, 1500, 10**6, 1
    state = ButtonState(Generator.MARKOV, "m" * 300, *numbers, polish=1.234e-100)
    assert len(state.encode(Action.AGAIN)) <= 100
    assert ButtonState.decode(state.encode(Action.AGAIN), state.voice) == (Action.AGAIN, state)


def test_a_button_of_the_first_release_is_still_read():
    state = ButtonState(Generator.LSTM, "village", 255, 0.7, 300, 0, 9, 0)
    assert ButtonState.decode("p1:more:lstm:village:0.7:ff:12c:0:9:0", "") == (
        Action.CONTINUE,
        state,
    )
    assert ButtonState.decode("another:bot's", "") is None
