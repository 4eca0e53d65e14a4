"""Tests of a proposed link, for what the score's model cannot see: curves, thresholds, coarse or missing values."""

import numpy as np
from numpy.typing import NDArray

from fdrcore.search.found import Found
from fdrcore.search.links import store_sets
from fdrcore.search.problem import Problem
from fdrcore.search.queries import Query, ask

DETOURS = 3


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
) -> tuple[Found, Found]:
    """Each link's weakest test, and its test given the child's other parents. `arcs` is [child, parent].

    The sets are those other parents and nothing, each alone and with each of the `middles`; the parents of the other
    end; and those of both. The thorough test is slow, so only the first set and the weakest face it.
    """
    families = [frozenset(np.flatnonzero(row).tolist()) for row in arcs]
    queries: list[Query] = []
    starts = []
    for child, parent, own in zip(children.tolist(), parents.tolist(), middles.tolist(), strict=True):
        sets = [given | {middle} for given in (families[child], frozenset[int]()) for middle in (-1, *own)]
        sets += [families[parent], families[parent] | families[child]]
        distinct = dict.fromkeys(given - {child, parent, -1} for given in sets)
        starts.append(len(queries))
        queries += [(child, parent, sorted(given)) for given in distinct if len(given) <= problem.largest_set]
    log_p, outcomes = ask(problem, queries)
    firsts, links = np.array(starts, np.intp), np.repeat(np.arange(len(starts)), np.diff([*starts, len(queries)]))

    def weakest() -> NDArray[np.intp]:
        return np.lexsort((-log_p, links))[firsts]

    if not problem.test.tables_only:
        again = np.union1d(firsts, weakest())
        log_p[again], outcomes[again] = ask(problem, [queries[row] for row in again.tolist()], thorough=True)

    def as_found(rows: NDArray[np.intp]) -> Found:
        tested = problem.new_links(children, parents)._replace(log_p=log_p[rows])
        store_sets(tested.sets, (queries[row][2] for row in rows.tolist()))
        return Found.by_p_value(tested, outcomes[rows])

    return as_found(weakest()), as_found(firsts)
