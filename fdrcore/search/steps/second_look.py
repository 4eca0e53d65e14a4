"""Confirms the links of a search, and measures each one's strength."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from fdrcore.kernels.citests.outcome import Outcome
from fdrcore.kernels.skeleton.second_look import MAX_SET, Graph, Review, review_links
from fdrcore.search.links import Links, group_by_owner, join
from fdrcore.search.problem import Problem
from fdrcore.search.settings import Settings

# Each label that is given multiplies a table's cells, where a number costs one row.
TABLE_POOL, LARGEST_TABLE_SET = 8, 6
ROWS_EACH = 100  # for each member of a linear test's set: with fewer, some set would weaken any link by chance


def review(
    problem: Problem, links: Links, neighbours: Links, one_sided: Links | None = None, **changes: Any
) -> NDArray[np.float64]:
    """Raises `links.log_p` in place, and returns the Outcome of each link's deciding test.

    Sets are drawn from `neighbours`, and from pairs that only one end kept where they join both ends of a link.
    """
    plan, outcomes = _plan(problem), np.zeros((len(links.x), len(Outcome._fields)))
    pairs = neighbours if one_sided is None else join([neighbours, one_sided])
    lists = 2 * np.array([pairs.x, pairs.y]) + (np.arange(len(pairs.x)) >= len(neighbours.x))
    others = np.concatenate([pairs.y, pairs.x])
    rows, starts = group_by_owner(lists.ravel(), np.concatenate([pairs.log_p] * 2), others, 2 * problem.size)
    graph = Graph(starts, others[rows])
    problem.run(
        "Confirming links",
        len(links.x),
        lambda test, rules: review_links(
            test, rules, plan, graph, links.x, links.evidence, outcomes, problem.new_scratch(3), problem.progress.done
        ),
        **changes,
    )
    return outcomes


def _plan(problem: Problem) -> Review:
    """The published tests get no second look. A `max_k` below the default holds here too."""
    if not problem.calibrated:
        return Review(pool=0, largest=0, from_all=False, flexible=False)
    if problem.uses_tables_only:
        plan = Review(TABLE_POOL, LARGEST_TABLE_SET, from_all=False, flexible=False)
    else:
        size = min(max(problem.data.n_rows // ROWS_EACH, 2), MAX_SET)
        plan = Review(size, size, from_all=True, flexible=problem.is_flexible)
    return plan._replace(largest=min(plan.largest, problem.max_k)) if problem.max_k < (Settings.max_k or 0) else plan
