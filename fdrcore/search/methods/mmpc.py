"""MMPC: each variable finds its own neighbours, and a link needs both of its ends."""

from functools import partial

import numpy as np
from numpy.typing import NDArray

from fdrcore.kernels.citests.handles import Test
from fdrcore.kernels.citests.independence import Rules
from fdrcore.kernels.skeleton.mmpc import SCRATCH_ROWS, find_neighbours
from fdrcore.search.found import Found
from fdrcore.search.links import Links, join, match_ends
from fdrcore.search.marginals import marginal_blocks
from fdrcore.search.problem import Problem
from fdrcore.search.steps.second_look import confirmed


def search(problem: Problem, around: list[int] | None) -> Found:
    return confirmed(problem, *mmpc(problem, around), around)


def mmpc(problem: Problem, around: list[int] | None = None) -> tuple[Links, Links]:
    """The links, and the pairs that one end kept. Given some variables, only what the review of their links needs."""
    if around is None:
        return match_ends(search_ends(problem, np.arange(problem.size)), problem.size)
    searched = np.unique(around)
    for _, marginals in marginal_blocks(problem, searched):
        searched = np.union1d(searched, np.flatnonzero((marginals <= problem.rules.ceiling).any(axis=0)))
    ends = search_ends(problem, searched)
    for _ in range(2):
        further = np.setdiff1d(ends.y, searched)
        if len(further):
            ends = join([ends, search_ends(problem, further)])
            searched = np.union1d(searched, further)
    return match_ends(ends, problem.size)


def search_ends(problem: Problem, targets: NDArray[np.int64]) -> Links:
    """Each target's neighbours by its own search alone."""
    parts = []
    for block, marginals in marginal_blocks(problem, targets):
        for found in problem.workers.run("Finding neighbours", len(block), partial(_search, problem, block, marginals)):
            parts += found
    return problem.widened(join(parts))


def _search(
    problem: Problem, targets: NDArray[np.int64], marginals: NDArray[np.float64], test: Test, rules: Rules
) -> list[Links]:
    evidence, scratch = problem.new_evidence(np.arange(problem.size)), problem.new_scratch(SCRATCH_ROWS)
    capacity, tickets = problem.size + 4 * len(targets), problem.progress.done
    parts = []
    while True:
        owners, found = np.empty(capacity, np.int64), problem.new_evidence(np.empty(capacity, np.int64))
        count = find_neighbours(test, rules, targets, marginals, evidence, scratch, found, owners, tickets)
        parts.append(Links(owners, *found).take(slice(count)))
        if tickets[0] >= len(targets) or rules.stop[0]:
            return parts
