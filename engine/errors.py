"""The one way to fail in front of a user."""

from pydantic import ValidationError


class PrattleError(Exception):
    """A failure whose message names the cause and the cure, and is fit to show as it is."""


class StoreError(PrattleError):
    """The store or the queue cannot be used just now."""


def describe(error: ValidationError) -> str:
    """Name the first bad field and its fault; not its value, which may be a secret or a seed."""
    first = error.errors()[0]
    if first["type"] == "value_error":
        return first["msg"].removeprefix("Value error, ")
    return f"{'.'.join(map(str, first['loc'])) or 'input'}: {first['msg']}."
