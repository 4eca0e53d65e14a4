"""Tests of each path a - middle - b.

If giving the middle makes independent ends dependent, it causes neither of them. If it makes dependent ends
independent, it causes one of them or a given variable. Both hold with hidden causes (Claassen and Heskes 2011).
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from fdrcore.kernels.citests.independence import SKIPPED
from fdrcore.search.problem import Problem
from fdrcore.search.queries import Query, ask

PARTNERS = 6  # each link is paired with this many of the middle's strongest others
MOST_GIVEN = 4
SETS = 4
SEPARATED = 1.6  # the evidence of p = 0.02


def least(evidence: NDArray[np.float64]) -> NDArray[np.float64]:
    """Of each row, passing over NaN."""
    return np.fmin.reduce(evidence, axis=1)


def _bounded(evidence: NDArray[np.float64]) -> NDArray[np.float64]:
    return np.clip(np.nan_to_num(evidence), 0, 4)


class Triples(NamedTuple):
    """One row for each path. The evidence of a p-value is log(1 - log p), or NaN if the test is blind."""

    variables: NDArray[np.int64]  # a, middle, b
    without: NDArray[np.float64]  # the evidence for each conditioning set, without the middle
    within: NDArray[np.float64]  # and with it
    shielded: NDArray[np.bool_]  # the search linked a and b

    @property
    def separated(self) -> NDArray[np.bool_]:
        """Some set makes the ends independent. Otherwise the path says nothing of directions."""
        return least(np.fmin(self.without, self.within)) < SEPARATED

    @property
    def closing(self) -> NDArray[np.float64]:
        """The most evidence that giving the middle removes."""
        return _bounded(-least(self.within - self.without))

    @property
    def opening(self) -> NDArray[np.float64]:
        """The most that it adds."""
        return _bounded(-least(self.without - self.within))

    @property
    def collider(self) -> NDArray[np.float64]:
        """By how much the best set without the middle beats the best set with it."""
        return _bounded(least(self.within) - least(self.without)) * self.separated


class Neighbourhoods(NamedTuple):
    """For each variable, strongest first."""

    neighbours: list[list[int]]
    parents: list[list[int]]  # plausible ones

    def sets(self, a: int, b: int, middle: int = -1) -> list[tuple[int, ...]]:
        """Nothing, either's parents, and their common neighbours."""
        between = [other for other in self.neighbours[a] if other in self.neighbours[b]]
        pools = (), self.parents[a], self.parents[b], between
        return [tuple(other for other in pool if other not in (a, b, middle))[:MOST_GIVEN] for pool in pools]


def evidence(problem: Problem, queries: Sequence[Query]) -> NDArray[np.float64]:
    wanted = [(min(a, b), max(a, b), tuple(sorted(given))) for a, b, given in queries]
    rows = {query: row for row, query in enumerate(dict.fromkeys(wanted))}
    log_p = ask(problem, list(rows), thorough=True)[0][[rows[query] for query in wanted]]
    return np.log1p(-np.where(log_p == SKIPPED, np.nan, np.minimum(log_p, 0)))


def try_triples(problem: Problem, graph: Neighbourhoods) -> Triples:
    """Linked ends are tried too: a search that knows no hidden causes may link them only to mimic one."""
    paths = [
        (own[first], middle, own[second])
        for middle, own in enumerate(graph.neighbours)
        for first in range(min(len(own), PARTNERS))
        for second in range(first + 1, len(own))
    ]
    queries = [(a, b, (*given, *extra)) for a, m, b in paths for given in graph.sets(a, b, m) for extra in ((), (m,))]
    found = evidence(problem, queries).reshape(len(paths), SETS, 2)
    shielded = np.array([b in graph.neighbours[a] for a, _, b in paths], bool)
    return Triples(np.array(paths, np.int64).reshape(-1, 3), found[..., 0], found[..., 1], shielded)
