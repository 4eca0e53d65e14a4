"""Tests of each path a - middle - b whose ends are not linked.

If giving the middle makes independent ends dependent, it causes neither of them. If it makes dependent ends
independent, it causes one of them or a given variable. Both hold with hidden causes (Claassen and Heskes 2011).
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from fdrcore.search.problem import Problem
from fdrcore.search.queries import Query, ask

PARTNERS = 6  # each link is paired with this many of the middle's strongest others
MOST_GIVEN = 4


class Triples(NamedTuple):
    """One row for each path. The evidence of a p-value is log(1 - log p)."""

    variables: NDArray[np.int64]  # a, middle, b
    without: NDArray[np.float64]  # the evidence for each conditioning set, without the middle
    within: NDArray[np.float64]  # and with it
    sets: list[list[tuple[int, ...]]]


def test_triples(problem: Problem, neighbours: list[list[int]], parents: list[list[int]]) -> Triples:
    """Each list has the strongest first. The ends are tested given nothing, and given either's likely parents."""
    linked = [set(own) for own in neighbours]
    paths = [
        (own[first], middle, own[second])
        for middle, own in enumerate(neighbours)
        for first in range(min(len(own), PARTNERS))
        for second in range(first + 1, len(own))
        if own[second] not in linked[own[first]]
    ]
    sets = []
    for a, middle, b in paths:
        of_a, of_b = ([parent for parent in parents[end] if parent != middle][:MOST_GIVEN] for end in (a, b))
        between = [other for other in neighbours[a] if other in linked[b] and other != middle][:MOST_GIVEN]
        sets.append([tuple(sorted(members)) for members in ((), of_a, of_b, between)])
    wanted = [
        (min(a, b), max(a, b), tuple(sorted((*members, *extra))))
        for (a, middle, b), own in zip(paths, sets, strict=True)
        for extra in ((), (middle,))
        for members in own
    ]
    rows = {query: row for row, query in enumerate(dict.fromkeys(wanted))}
    queries: list[Query] = list(rows)
    log_p = ask(problem, queries, thorough=True)[0][[rows[query] for query in wanted]]
    evidence = np.log1p(-np.nan_to_num(log_p, neginf=0.0)).reshape(len(paths), 2, 4)
    return Triples(np.array(paths, np.int64).reshape(-1, 3), evidence[:, 0], evidence[:, 1], sets)
