"""The ways to fail: in front of a user, on damaged data, and on a bug."""

import logging
import traceback

from pydantic import ValidationError

UNEXPECTED = "Something went wrong inside Prattle. The log says where."


class PrattleError(Exception):
    """A failure whose message names the cause and the cure, and is fit to show as it is."""


class StoreError(PrattleError):
    """The store or the queue cannot be used just now."""


class DamageError(Exception):
    """Raised by a decoder that finds stored data unsound, and by nothing else."""

    def named(self, model: str) -> PrattleError:
        return PrattleError(
            f"The model {model} is damaged: {self}. Remove it, then train or import it again."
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
