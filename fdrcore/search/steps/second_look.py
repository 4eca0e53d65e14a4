"""The second look: each link that a search kept faces larger sets, and the thorough test."""

import math
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fdrcore.data.notes import plural
from fdrcore.kernels.citests.handles import Test
from fdrcore.kernels.citests.independence import Rules
from fdrcore.kernels.citests.outcome import Outcome
from fdrcore.kernels.skeleton.second_look import MAX_SET, Graph, Review, review_links
from fdrcore.search.found import Found
from fdrcore.search.links import Links, group_by_owner, join
from fdrcore.search.problem import Problem
from fdrcore.search.settings import Settings
from fdrcore.vocabulary import METHODS

# Each categorical variable that is given multiplies a table's cells, where a continuous one costs one row.
TABLE_POOL, LARGEST_TABLE_SET = 8, 6
ROWS_EACH = 100  # for each member of a linear test's set: with fewer, some set would weaken any link by chance


def confirmed(problem: Problem, links: Links, one_sided: Links | None, around: list[int] | None) -> Found:
    """Those of a search's links that stay below its level. Required ones serve only to condition on."""
    tested = links.log_p > -np.inf
    if around is not None:
        tested &= np.isin(links.x, around) | np.isin(links.y, around)
    kept, ceiling = links.take(tested), math.log(problem.settings.level)
    outcomes = review(problem, kept, links, one_sided, ceiling=ceiling)
    return Found.by_p_value(kept, outcomes).take(kept.log_p <= ceiling)


def measured(problem: Problem, links: Links) -> Found:
    """Links that no search found, each tested given its own set."""
    return Found.by_p_value(links, review(problem, links, links.take(slice(0)), ceiling=math.inf))


def describe(problem: Problem) -> str:
    largest = max(_plan(problem, kind).largest for kind in set(problem.test.in_tables.tolist()))
    return (
        f"Each remaining link was tested again given sets of up to {plural(largest, 'variable')}, chosen greedily "
        "among the neighbours of both ends, and kept its largest p-value."
    ) * bool(largest)


def review(
    problem: Problem, links: Links, neighbours: Links, one_sided: Links | None = None, **changes: Any
) -> NDArray[np.float64]:
    """Raises `links.log_p` in place, and returns the Outcome of each link's deciding test.

    Sets are drawn from `neighbours`, and from pairs that only one end kept where they join both ends of a link.
    """
    outcomes = np.zeros((len(links.x), len(Outcome._fields)))
    pairs = neighbours if one_sided is None else join([neighbours, one_sided])
    lists = 2 * np.array([pairs.x, pairs.y]) + (np.arange(len(pairs.x)) >= len(neighbours.x))
    others = np.concatenate([pairs.y, pairs.x])
    rows, starts = group_by_owner(lists.ravel(), np.concatenate([pairs.log_p] * 2), others, 2 * problem.size)
    graph = Graph(starts, others[rows])
    in_tables = problem.test.in_tables[links.x] & problem.test.in_tables[links.y]
    for kind in np.unique(in_tables).tolist():
        rows = np.flatnonzero(in_tables == kind)
        part, tests = links.take(rows), outcomes[rows]
        work = partial(_review, problem, _plan(problem, kind), graph, part, tests)
        problem.workers.run("Confirming links", len(rows), work, **changes)
        links.log_p[rows], links.sets[rows], outcomes[rows] = part.log_p, part.sets, tests
    return outcomes


def _review(
    problem: Problem, plan: Review, graph: Graph, links: Links, outcomes: NDArray[np.float64], test: Test, rules: Rules
) -> None:
    review_links(
        test, rules, plan, graph, links.x, links.evidence, outcomes, problem.new_scratch(3), problem.progress.done
    )


def _plan(problem: Problem, in_tables: bool) -> Review:
    """Without the step, links are only measured. A `max_k` below the default holds here too."""
    if not problem.settings.runs("second_look"):
        return Review(pool=0, largest=0, from_all=False, retests=False)
    # A search with one-sided links may never have conditioned on a neighbour of both ends.
    retests = METHODS[problem.settings.method].one_sided or (not problem.test.tables_only and problem.test.is_flexible)
    if in_tables:
        plan = Review(TABLE_POOL, LARGEST_TABLE_SET, from_all=False, retests=retests)
    else:
        size = min(max(problem.data.n_rows // ROWS_EACH, 2), MAX_SET)
        plan = Review(size, size, from_all=True, retests=retests)
    return plan._replace(largest=min(plan.largest, problem.max_k)) if problem.max_k < (Settings.max_k or 0) else plan
