"""What every network reader shares: parsing by a grammar, and checking that the parts make a network."""

from collections import Counter
from collections.abc import Sequence
from functools import cache
from math import prod
from typing import Any, NamedTuple

import numpy as np
from lark import Lark, Tree, UnexpectedInput
from numpy.typing import NDArray

from fdrcore.errors import InputError
from fdrcore.limits import MAX_LEVELS, MAX_PARAMETERS, MAX_VARIABLES
from fdrcore.networks.network import Network
from fdrcore.networks.nodes import Table

SUM_TOLERANCE = 0.025  # enough for five probabilities that were each rounded to two decimals


class Family(NamedTuple):
    """One probability table, flattened: the child's level changes fastest, and then the last parent's."""

    child: str
    parents: Sequence[str]
    probabilities: NDArray[np.float64]


class Variables:
    """The declared variables and their states."""

    def __init__(self, declared: Sequence[tuple[str, Sequence[str]]]) -> None:
        if not 1 <= len(declared) <= MAX_VARIABLES:
            raise InputError(f"A network needs 1 to {MAX_VARIABLES:,} variables; the file has {len(declared):,}.")
        _check_unique([name for name, _ in declared], "The variable")
        for name, states in declared:
            if not 1 <= len(states) <= MAX_LEVELS:
                raise InputError(f"{name!r} has {len(states)} states. Give it from 1 to {MAX_LEVELS}.")
            _check_unique(states, f"In {name!r}, the state")
        self._states = {name: tuple(states) for name, states in declared}
        self._parameters = 0

    def states(self, name: str) -> tuple[str, ...]:
        if name not in self._states:
            raise InputError(f"A table mentions {name!r}, but the file declares no such variable. Check its spelling.")
        return self._states[name]

    def shape(self, child: str, parents: Sequence[str]) -> tuple[int, int]:
        """The rows and columns of a table."""
        return prod(len(self.states(parent)) for parent in parents), len(self.states(child))

    def blank_table(self, child: str, parents: Sequence[str]) -> NDArray[np.float64]:
        """A table of NaN, for the formats in which a few words can stand for many rows."""
        shape = self.shape(child, parents)
        self._parameters += prod(shape)
        if self._parameters > MAX_PARAMETERS:
            raise InputError(f"The tables hold more than the limit of {MAX_PARAMETERS:,} probabilities, at {child!r}.")
        return np.full(shape, np.nan)

    def assemble(self, families: Sequence[Family]) -> Network:
        _check_unique([family.child for family in families], "The table of")
        tables = {family.child: self._table(family) for family in families}
        if absent := [name for name in self._states if name not in tables]:
            raise InputError(f"{absent[0]!r} has no probability table. Is the file cut short?")
        position = {name: index for index, name in enumerate(self._states)}
        parents = {family.child: tuple(position[parent] for parent in family.parents) for family in families}
        network = Network(
            tuple(position), tuple(map(parents.__getitem__, position)), tuple(map(tables.__getitem__, position))
        )
        _ = network.order  # refuses a cycle
        return network

    def _table(self, family: Family) -> Table:
        child, parents, probabilities = family
        _check_unique(parents, f"For {child!r}, the parent")
        shape = self.shape(child, parents)
        check_length(child, probabilities, prod(shape))
        rows = probabilities.reshape(shape)
        if np.isnan(rows).any():
            raise InputError(f"The table of {child!r} lacks a row. Give one for each combination of its parents.")
        if (rows < 0).any() or (rows > 1 + SUM_TOLERANCE).any():
            raise InputError(f"The table of {child!r} holds a number outside 0 to 1. Correct it in the file.")
        sums = rows.sum(axis=1, keepdims=True)
        worst = np.argmax(np.abs(sums - 1))
        if abs(sums[worst, 0] - 1) > SUM_TOLERANCE:
            raise InputError(f"Row {worst + 1} of the table of {child!r} sums to {sums[worst, 0]:g}. Make it sum to 1.")
        return Table(self.states(child), rows / sums)


def check_length(child: str, probabilities: NDArray[np.float64], expected: int) -> None:
    if probabilities.size != expected:
        raise InputError(
            f"{child!r} has {probabilities.size:,} probabilities where {expected:,} belong. Check its table."
        )


def numbers_in(text: str, child: str) -> NDArray[np.float64]:
    try:
        return np.array(text.replace(",", " ").split(), dtype=np.float64)
    except ValueError as error:
        raise InputError(f"The table of {child!r} holds something that is not a number ({error}).") from None


def unsupported(feature: str, name: str) -> InputError:
    return InputError(
        f"{name!r} uses {feature}, which fdrcore cannot read. "
        "Save the network with only discrete chance nodes and plain probability tables."
    )


def parse(text: str, grammar: str, format_name: str) -> Tree[Any]:
    try:
        return _parser(grammar).parse(text)
    except UnexpectedInput as error:
        raise InputError(
            f"This is not a valid {format_name} file: reading stopped at line {error.line}, column {error.column}. "
            "Check that it is complete, or export it again."
        ) from None


def words(tree: Tree[Any]) -> list[str]:
    """The tokens directly under a rule, without their quotes."""
    return [token.strip('"') for token in tree.children if isinstance(token, str)]


@cache
def _parser(grammar: str) -> Lark:
    return Lark(grammar, parser="lalr", maybe_placeholders=False)


def _check_unique(names: Sequence[str], what: str) -> None:
    if repeated := [name for name, count in Counter(names).items() if count > 1]:
        raise InputError(f"{what} {repeated[0]!r} appears twice. Remove or rename one.")
