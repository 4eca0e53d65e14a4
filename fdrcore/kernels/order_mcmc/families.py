"""What every score of a variable's sets of parents shares: the prior, the pruning, and the sums over subsets.

A set is a bit mask over the variable's candidates, and its score is the log of its posterior odds against no parent.
Summed over subsets, the scores give the weight of a variable in any order (Friedman and Koller 2003).
"""

from typing import NamedTuple

import numpy as np

from fdrcore.kernels.citests.independence import REQUIRED, Rules, pair_status
from fdrcore.kernels.jit.compiler import inlined, kernel
from fdrcore.kernels.jit.elementary import softplus_of_negative

UNSCORED = -1e30  # finite, so that two of them have a difference
REQUIRED_BONUS = 1e7


class Families(NamedTuple):
    candidates: np.ndarray  # for each variable, padded with -1
    totals: np.ndarray  # for each of two priors, variable and mask: the log of the summed weights of its subsets


class Prior(NamedTuple):
    parent_costs: np.ndarray  # minus the log prior odds of a first, a second, ... parent. There can be no more.
    slack: float  # a set that falls this far below one of its subsets is not extended


@inlined
def count_candidates(candidates: np.ndarray) -> int:
    size = 0
    while size < len(candidates) and candidates[size] >= 0:
        size += 1
    return size


@inlined
def step_score(
    gain: float, row_share: float, prior: Prior, parents: int, rules: Rules, child: int, parent: int
) -> float:
    """What one more parent adds, from its log Bayes factor on a share of the rows.

    A real effect grows with the rows. Unscaled, a complete proxy would beat an incomplete parent.
    """
    bonus = REQUIRED_BONUS if pair_status(rules, child, parent) == REQUIRED else 0.0
    return max(gain, gain / max(row_share, 1e-9)) + bonus - prior.parent_costs[parents]


@kernel
def sum_subsets(scores: np.ndarray, size: int, spare: np.ndarray) -> None:
    """Replaces each mask's score by the log of the summed weights of its subsets.

    Each pass sums over the top bit and moves it to the bottom, so that every pass reads two contiguous halves.
    """
    half = (1 << size) >> 1
    for _ in range(size):
        without, with_bit = scores[:half], scores[half : 2 * half]
        for mask in range(half):
            low, high = without[mask], with_bit[mask]
            spare[2 * mask] = low
            spare[2 * mask + 1] = max(low, high) + softplus_of_negative(abs(low - high))
        for mask in range(2 * half):
            scores[mask] = spare[mask]
