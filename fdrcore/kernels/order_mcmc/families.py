"""Scores the sets of parents that a variable could have, and sums them over subsets (Friedman and Koller 2003).

A set is a bit mask over the variable's candidates. Its score is built up one parent at a time, each step on the
rows that are complete for it. Without missing values the steps add up to the usual marginal likelihood.
"""

import math
from typing import NamedTuple

import numpy as np

from fdrcore.kernels.citests.handles import Test
from fdrcore.kernels.citests.independence import PLAIN, REQUIRED, TESTS, Rules, consider, pair_status
from fdrcore.kernels.jit.compiler import inlined, kernel
from fdrcore.kernels.jit.intrinsics import take_ticket
from fdrcore.kernels.order_mcmc.dirichlet import Dirichlet, table_gains

UNSCORED = -math.inf
REQUIRED_BONUS = 1e7


class Families(NamedTuple):
    candidates: np.ndarray  # for each variable, strongest first, padded with -1
    totals: np.ndarray  # for each of two priors, variable and mask: the log of the summed weights of its subsets


class Prior(NamedTuple):
    parent_costs: np.ndarray  # minus the log prior odds of a first, a second, ... parent. There can be no more.
    coefficient_costs: tuple[float, float]  # of each degree of freedom in a linear model, under each prior
    slack: float  # a set that falls this far below one of its subsets is not extended


@inlined
def _linear_gains(test: Test, rules: Rules, prior: Prior, x: int, y: int, z: np.ndarray) -> tuple[float, float, float]:
    _, result = consider(test, rules, x, y, z, 0.0, PLAIN)
    if result.df == 0:
        return 0.0, 0.0, 0.0
    ratio = result.rows * result.information + (result.df if result.df > 1 else 0.0)
    # Each parent uses up a row, and so inflates the next one's likelihood ratio.
    gain = 0.5 * ratio - result.df * 6.0 * (len(z) + 2) / max(result.rows - len(z) - 2, 1.0)
    narrow, wide = prior.coefficient_costs
    return gain - result.df * narrow, gain - result.df * wide, result.rows


@kernel
def sum_subsets(scores: np.ndarray, size: int) -> None:
    """Replaces each mask's score by the log of the summed weights of its subsets, one bit at a time."""
    for bit in range(size):
        step = 1 << bit
        for block in range(0, 1 << size, 2 * step):
            for mask in range(block, block + step):
                high, low = max(scores[mask], scores[mask + step]), min(scores[mask], scores[mask + step])
                scores[mask + step] = high + math.log1p(math.exp(low - high)) if low > high - 16.0 else high


@kernel
def score_families(
    test: Test,
    rules: Rules,
    prior: Prior,
    dirichlet: Dirichlet | None,
    families: Families,
    children: np.ndarray,
    best: np.ndarray,
    given: np.ndarray,
    tickets: np.ndarray,
) -> None:
    """Fills the totals of these children. `best` is scratch for each mask's best subset, `given` for its members."""
    while not rules.stop[0]:
        ticket = take_ticket(tickets)
        if ticket >= len(children):
            break
        child = children[ticket]
        candidates, first, second = families.candidates[child], families.totals[0, child], families.totals[1, child]
        first[0] = second[0] = best[0] = 0.0
        size = 0
        while size < len(candidates) and candidates[size] >= 0 and not rules.stop[0]:
            parent, newest = candidates[size], 1 << size
            bonus = REQUIRED_BONUS if pair_status(rules, child, parent) == REQUIRED else 0.0
            for earlier in range(newest):
                mask, count = newest + earlier, 0
                first[mask], second[mask], best[mask] = UNSCORED, UNSCORED, best[earlier]
                for bit in range(size):
                    if earlier >> bit & 1:
                        given[count] = candidates[bit]
                        count += 1
                        best[mask] = max(best[mask], best[mask - (1 << bit)])
                if max(first[earlier], second[earlier]) < best[earlier] - prior.slack or count >= len(
                    prior.parent_costs
                ):
                    continue
                if dirichlet is None:
                    one, other, rows = _linear_gains(test, rules, prior, child, parent, given[:count])
                else:
                    one, other, rows = table_gains(dirichlet, child, parent, given[:count])
                    rules.tally[TESTS] += 1
                if rows or bonus:
                    # A real effect grows with the rows. Unscaled, a complete proxy would beat an incomplete parent.
                    scale, offset = rules.rows / max(rows, 1.0), bonus - prior.parent_costs[count]
                    first[mask] = first[earlier] + max(one, one * scale) + offset
                    second[mask] = second[earlier] + max(other, other * scale) + offset
                    best[mask] = max(best[mask], first[mask], second[mask])
            size += 1
        sum_subsets(first, size)
        sum_subsets(second, size)
