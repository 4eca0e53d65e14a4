"""Finding the column that a user's name stands for."""

import re
from collections.abc import Hashable, Iterable
from difflib import get_close_matches
from functools import cached_property

from fdrcore.data.column_types.spelling import tidy
from fdrcore.errors import InputError


class Names:
    """A name matches exactly, or else by its text, or else apart from case and spacing if only one column does."""

    def __init__(self, columns: Iterable[Hashable]) -> None:
        self.columns = {name: name for name in columns}

    @cached_property
    def _by_text(self) -> dict[str, Hashable]:
        alike: dict[str, list[Hashable]] = {}
        for name in self.columns:
            alike.setdefault(_loose(name), []).append(name)
        return {key: names[0] for key, names in alike.items() if len(names) == 1} | {str(n): n for n in self.columns}

    def find(self, name: Hashable) -> Hashable | None:
        if name in self.columns:
            return self.columns[name]
        return self._by_text.get(str(name), self._by_text.get(_loose(name)))

    def matches(self, names: Iterable[Hashable]) -> dict[Hashable, Hashable]:
        """The column of each name that has one. "AGE" and "age" can mean one column, but X and x are two variables."""
        found = {name: column for name in names if (column := self.find(name)) is not None}
        return {
            name: column
            for name, column in found.items()
            if name == column or len(str(name)) > 2 or column not in found
        }

    def require(self, name: Hashable) -> Hashable:
        found = self.find(name)
        if found is None:
            close = get_close_matches(str(name), map(str, self.columns), 1)
            advice = f"Did you mean {close[0]!r}?" if close else "Check its spelling."
            raise InputError(f"The table has no column {name!r}. {advice}")
        return found


def _loose(name: Hashable) -> str:
    # Programs that forbid spaces in names write a dot or an underscore instead.
    return re.sub(r"[\s._]+", " ", tidy(str(name)).casefold())
