"""The ways to fail: in front of a user, on damaged data, and on a bug."""

import logging
import traceback
from collections.abc import Iterable
from difflib import get_close_matches

from pydantic import ValidationError

UNEXPECTED = "Something went wrong inside Prattle. The log says where."


class PrattleError(Exception):
    """A failure whose message names the cause and the cure, and is fit to show as it is."""

    def __init__(self, cause: str, for_host: str = "") -> None:
        """`for_host` is a cure that only the host can apply. Members are shown the rest."""
        super().__init__(f"{cause} {for_host}".rstrip())
        self.cause, self.for_host = cause, for_host


class UnknownNameError(PrattleError):
    """Nothing has the name that was typed."""


class StoreError(PrattleError):
    """The store or the queue cannot be used just now."""


class DamageError(Exception):
    """Raised by a decoder that finds stored data unsound, and by nothing else."""

    def named(self, model: str) -> PrattleError:
        return PrattleError(
            f"The model {model} is damaged: {self}.", "Remove it, then train or import it again."
        )


def log_failure(error: BaseException) -> None:
    """Log where a bug struck, but not its message, which could quote what a user wrote."""
    trace = "".join(traceback.format_tb(error.__traceback__))
    logging.getLogger(__name__).error("%s\n%s", type(error).__name__, trace)


def describe(error: ValidationError) -> str:
    """Name the first bad field and its fault; not its value, which may be a secret or a seed."""
    first = error.errors()[0]
    if first["type"] == "value_error":
        return first["msg"].removeprefix("Value error, ")
    return f"{'.'.join(map(str, first['loc'])) or 'input'}: {first['msg']}."


def did_you_mean(typed: str, names: Iterable[str]) -> str:
    """A question to end an error with, if any name is close."""
    close = get_close_matches(typed.casefold(), list(dict.fromkeys(names)), 3, 0.7)
    return f" Did you mean {' or '.join(close)}?" if close else ""
