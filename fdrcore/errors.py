"""The two exceptions that callers are meant to catch."""

from collections.abc import Callable
from functools import wraps
from inspect import signature
from typing import ParamSpec, TypeVar

Options = ParamSpec("Options")
Result = TypeVar("Result")


class InputError(ValueError):
    """Bad input. The message names the cause and the remedy, and is fit to show to the user."""


class Cancelled(Exception):
    """A job was stopped through its Progress."""


def check_result(value: object, kind: type, taker: str, maker: str) -> None:
    """For the slip of passing one step's result to the wrong next step."""
    if not isinstance(value, kind):
        raise InputError(f"{taker} takes the result of {maker}, not one of type {type(value).__name__}.")


def refusing_unknown_options(function: Callable[Options, Result]) -> Callable[Options, Result]:
    """A misspelt keyword is bad input like any other, and so gets an InputError that lists the real ones."""
    known = list(signature(function).parameters)

    @wraps(function)
    def checked(*arguments: Options.args, **options: Options.kwargs) -> Result:
        for name in options:
            if name == "knowledge" and name not in known:
                raise InputError("Prior knowledge goes with the data: use learn(prepare(table, knowledge=...)).")
            if name not in known:
                raise InputError(f"Unknown option {name!r}. Choose from: {', '.join(known[1:])}.")
        return function(*arguments, **options)

    return checked
