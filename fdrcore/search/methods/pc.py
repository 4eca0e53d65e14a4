"""The PC skeleton search, alone or under an FDR procedure (Li and Wang 2009)."""

import math
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fdrcore.kernels.citests.handles import Test
from fdrcore.kernels.citests.independence import REQUIRED, Rules
from fdrcore.kernels.skeleton.pc import test_level
from fdrcore.search.found import Found
from fdrcore.search.links import Links, group_by_owner, join, match_ends
from fdrcore.search.marginals import marginal_blocks
from fdrcore.search.problem import Problem
from fdrcore.search.steps.second_look import confirmed
from fdrcore.search.stepup import family_size


def search(problem: Problem, around: list[int] | None) -> Found:
    return confirmed(problem, pc(problem, step_up=False), None, around)


def search_with_step_up(problem: Problem, around: list[int] | None) -> Found:
    return confirmed(problem, pc(problem, step_up=True), None, around)


def pc(problem: Problem, step_up: bool) -> Links:
    """Neighbour lists, and PC-FDR's threshold, change only between levels: no order of tests affects the result."""
    settings = problem.settings
    ceiling = math.log(settings.level)
    links = _dependent_pairs(problem, ceiling)
    family, performed = problem.hypotheses, -1
    for size in range(1, problem.max_k + 2):
        if step_up:
            links = links.take(links.log_p <= _step_up(links.log_p, family, problem))
            tested = int(np.isfinite(links.log_p).sum())
            # The heuristic variant forgets the pairs that it has removed.
            family = tested if settings.heuristic else family
            ceiling = _log_threshold(tested, family, problem)
        ends = links.both_ways()
        rows, starts = group_by_owner(ends.x, ends.log_p, ends.y, problem.size)
        # When a level was too unreliable for any test, so is every later one.
        if size > problem.max_k or np.diff(starts).max() <= size or performed == problem.workers.test_count:
            break
        ends, performed = ends.take(rows), problem.workers.test_count
        work = partial(_test_level, problem, size, starts, ends)
        problem.workers.run(f"Conditioning on sets of {size}", problem.size, work, ceiling=ceiling)
        links = match_ends(ends.take(ends.log_p <= ceiling), problem.size)[0]
    return problem.widened(links)


def _test_level(problem: Problem, size: int, starts: NDArray[np.intp], ends: Links, test: Test, rules: Rules) -> None:
    test_level(test, rules, size, starts, ends.evidence, problem.new_scratch(3), problem.progress.done)


def _dependent_pairs(problem: Problem, ceiling: float) -> Links:
    parts = []
    for block, marginals in marginal_blocks(problem, np.arange(problem.size), ceiling=ceiling):
        if problem.status.size:
            marginals[problem.status[block] == REQUIRED] = -np.inf
        rows, y = np.nonzero((marginals <= ceiling) & (block[:, None] < np.arange(problem.size)))
        parts.append(Links(block[rows], y, marginals[rows, y], problem.new_evidence(y).sets))
    return join(parts)


def _log_threshold(rank: int | NDArray[np.int64], family: int, problem: Problem) -> Any:
    settings = problem.settings
    return np.log(np.maximum(rank, 1) * settings.search_q / family_size(max(family, 1), settings.search_estimator))


def _step_up(log_p: NDArray[np.float64], family: int, problem: Problem) -> float:
    """The largest log p-value that the procedure keeps. Required links, at minus infinity, take no part."""
    ranked = np.sort(log_p[np.isfinite(log_p)])
    return float(ranked[ranked <= _log_threshold(np.arange(1, len(ranked) + 1), family, problem)].max(initial=-np.inf))
