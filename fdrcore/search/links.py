"""Links on their way from a search to a Skeleton, in the kernels' numbering."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from fdrcore.kernels.skeleton.subsets import Evidence


class Links(NamedTuple):
    """One row for each link, or for each end of one: x, then y with its largest log p-value and deciding set."""

    x: NDArray[np.int64]
    y: NDArray[np.int64]
    log_p: NDArray[np.float64]
    sets: NDArray[np.int64]

    @property
    def evidence(self) -> Evidence:
        return Evidence(self.y, self.log_p, self.sets)

    def take(self, rows: NDArray[np.intp] | NDArray[np.bool_] | slice) -> "Links":
        return Links(self.x[rows], self.y[rows], self.log_p[rows], self.sets[rows])

    def both_ways(self) -> "Links":
        return join([self, self._replace(x=self.y, y=self.x)])


def join(parts: list[Links]) -> Links:
    return parts[0] if len(parts) == 1 else Links(*map(np.concatenate, zip(*parts, strict=True)))


def store_sets(rows: NDArray[np.int64], sets: Iterable[Sequence[int]]) -> None:
    """Fills the first rows as the kernels store a set: its size, then its members. Extra sets are dropped."""
    for row, members in zip(rows, sets, strict=False):
        row[: len(members) + 1] = len(members), *members


def rounded(values: NDArray[np.float64]) -> NDArray[np.float64]:
    """To 30 bits, so that values which differ only by the order of a sum tie, and fall to the first name."""
    fractions, exponents = np.frexp(values)
    return np.ldexp(np.rint(fractions * 2.0**30), exponents - 30)


def match_ends(ends: Links, size: int) -> tuple[Links, Links]:
    """The links that both ends hold, as x < y and with the larger of their p-values; and the ends left over."""
    low, high = np.minimum(ends.x, ends.y), np.maximum(ends.x, ends.y)
    keys = low * size + high
    ranked = np.lexsort((ends.x, rounded(ends.log_p), keys))
    sorted_keys = keys[ranked]
    first = np.flatnonzero(sorted_keys[1:] == sorted_keys[:-1])
    weaker, alone = ranked[first + 1], np.ones(len(keys), bool)
    alone[weaker] = alone[ranked[first]] = False
    return Links(low[weaker], high[weaker], ends.log_p[weaker], ends.sets[weaker]), ends.take(alone)


def group_by_owner(
    owners: NDArray[np.int64], log_p: NDArray[np.float64], others: NDArray[np.int64], size: int
) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """The rows in order of owner and then strength, and where each owner's begin."""
    rows = np.lexsort((others, rounded(log_p), owners))
    return rows, np.searchsorted(owners[rows], np.arange(size + 1))


class Ranking(NamedTuple):
    """Links with a scale of their own, strongest first."""

    links: Links
    log_scale: NDArray[np.float64]
    aware: NDArray[np.bool_]
