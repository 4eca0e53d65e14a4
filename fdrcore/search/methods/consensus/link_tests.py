"""Tests of a proposed link, for what the score's model cannot see: curves, thresholds, coarse or missing values."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from fdrcore.search.found import Found, Outcomes
from fdrcore.search.links import store_sets
from fdrcore.search.problem import Problem
from fdrcore.search.queries import Query, ask

DETOURS = 3


class Checks(NamedTuple):
    """One value for each link. An excess is how far a test's statistic lies above its degrees of freedom."""

    weakest: Found
    log_p_given_parents: NDArray[np.float64]  # the child's other ones
    rows_given_parents: NDArray[np.float64]
    excess_given_parents: NDArray[np.float64]
    excess_given_parents_and_detour: NDArray[np.float64]  # the least, over the detours
    excess_alone: NDArray[np.float64]
    excess_given_detour: NDArray[np.float64]


def best_detours(
    marginals: NDArray[np.float64], others: NDArray[np.int64], x: NDArray[np.int64], y: NDArray[np.int64]
) -> tuple[NDArray[np.int64], NDArray[np.float64]]:
    """The variables that depend most on both ends, padded with -1, and how the path through the first compares.

    By the data-processing inequality, each step of a path that explains a link is stronger than the link.
    """
    others = np.pad(others, ((0, 0), (0, DETOURS)), constant_values=-1)
    weaker = np.maximum(marginals[x[:, None], others], marginals[y[:, None], others])
    weaker = np.where(others < 0, 0.0, np.minimum(weaker, 0.0))
    best = np.argsort(weaker, axis=1, kind="stable")[:, :DETOURS]
    middles = np.where(np.take_along_axis(weaker, best, axis=1) < 0, np.take_along_axis(others, best, axis=1), -1)
    return middles, np.clip(np.log1p(-weaker.min(axis=1)) - np.log1p(-marginals[x, y]), -1.5, 1.5)


def check_links(
    problem: Problem,
    arcs: NDArray[np.bool_],
    children: NDArray[np.int64],
    parents: NDArray[np.int64],
    middles: NDArray[np.int64],
) -> Checks:
    """Tests each link given several sets. `arcs` is [child, parent].

    The sets are the child's other parents and nothing, each alone and with each of the `middles`; the parents of the
    other end; and those of both. The thorough test is slow, so only the first set and the weakest face it.
    """
    families = [frozenset(np.flatnonzero(row).tolist()) for row in arcs]
    queries: list[Query] = []
    rows = np.empty((len(children), 2 * DETOURS + 4), np.intp)  # of `queries`, for each link and set
    for link, (child, parent, own) in enumerate(
        zip(children.tolist(), parents.tolist(), middles.tolist(), strict=True)
    ):
        sets = [given | {middle} for given in (families[child], frozenset[int]()) for middle in (-1, *own)]
        sets += [families[parent], families[parent] | families[child]]
        distinct: dict[frozenset[int], int] = {}
        rows[link] = [distinct.setdefault(given - {child, parent, -1}, len(queries) + len(distinct)) for given in sets]
        queries += [(child, parent, sorted(given)[: problem.largest_set]) for given in distinct]
    log_p, outcomes = ask(problem, queries)
    plain = Outcomes.of(outcomes)
    with_parents, without, _ = np.split(np.maximum(plain.statistic - plain.df, 0)[rows], [DETOURS + 1, -2], axis=1)

    def weakest() -> NDArray[np.intp]:
        return rows[np.arange(len(rows)), log_p[rows].argmax(axis=1)]

    if not problem.test.tables_only:
        again = np.union1d(rows[:, 0], weakest())
        log_p[again], outcomes[again] = ask(problem, [queries[row] for row in again.tolist()], thorough=True)

    chosen, first = weakest(), rows[:, 0]
    tested = problem.new_links(children, parents)._replace(log_p=log_p[chosen])
    store_sets(tested.sets, (queries[row][2] for row in chosen.tolist()))
    return Checks(
        Found.by_p_value(tested, outcomes[chosen]),
        log_p[first],
        Outcomes.of(outcomes[first]).rows,
        with_parents[:, 0],
        with_parents[:, 1:].min(axis=1),
        without[:, 0],
        without[:, 1:].min(axis=1),
    )
