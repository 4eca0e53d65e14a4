"""What every record has: a name for the screen and, if it does work, the place of its code."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from pkgutil import resolve_name
from typing import Any

from fdrcore.errors import InputError


@dataclass(frozen=True)
class Term:
    label: str
    help: str


@cache
def load(place: str) -> Any:
    """The object at "module:name" inside fdrcore. Records name their code, so that `--help` imports no Numba."""
    return resolve_name(f"fdrcore.{place}")


def check_choice(option: str, value: str, terms: Mapping[str, Term]) -> None:
    if not isinstance(value, str) or value not in terms:
        raise InputError(f"Unknown {option} {value!r}. Choose one of: {', '.join(terms)}.")
