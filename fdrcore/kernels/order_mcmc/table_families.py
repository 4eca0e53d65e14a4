"""Scores the sets of parents of a categorical variable by their contingency tables.

A score is built up one parent at a time, each step on the rows that are complete for it. Without missing values the
steps add up to the usual marginal likelihood.
"""

import numpy as np

from fdrcore.kernels.citests.independence import TESTS, Rules
from fdrcore.kernels.jit.compiler import inlined, kernel
from fdrcore.kernels.jit.intrinsics import take_ticket
from fdrcore.kernels.order_mcmc.dirichlet import Dirichlet, table_gains
from fdrcore.kernels.order_mcmc.families import UNSCORED, Families, Prior, count_candidates, step_score, sum_subsets


@inlined
def _close_up(scores: np.ndarray, kept: int) -> int:
    """Moves the scores of the subsets of `kept` to the front, as if the other bits had never been. Counts them."""
    mask, count = -kept & kept, 1
    while mask:
        scores[0, count], scores[1, count] = scores[0, mask], scores[1, mask]
        mask, count = (mask - kept) & kept, count + 1
    return count


@kernel
def score_tables(
    rules: Rules,
    prior: Prior,
    dirichlet: Dirichlet,
    families: Families,
    all_scores: np.ndarray,
    kept: np.ndarray,
    children: np.ndarray,
    best: np.ndarray,
    given: np.ndarray,
    tickets: np.ndarray,
) -> None:
    """Fills the totals of these children. `best` is scratch for each mask's best subset, `given` for its members.

    `all_scores` holds each child's scores from an earlier call. `kept` marks those of its earlier candidates that are
    now its first ones, whose sets need no scoring again.
    """
    while not rules.stop[0]:
        ticket = take_ticket(tickets)
        if ticket >= len(children):
            break
        child = children[ticket]
        candidates, scores = families.candidates[child], all_scores[child]
        size, known = count_candidates(candidates), _close_up(scores, kept[child])
        scores[0, 0] = scores[1, 0] = best[0] = 0.0
        for mask in range(1, 1 << size):
            count, promising = 0, not rules.stop[0]
            best[mask], earlier = UNSCORED, 0
            for bit in range(size):
                if mask >> bit & 1:
                    earlier, given[count] = mask - (1 << bit), candidates[bit]
                    count += 1
                    best[mask] = max(best[mask], best[earlier])
                    promising &= max(scores[0, earlier], scores[1, earlier]) >= best[earlier] - prior.slack
            if mask >= known:
                scores[0, mask] = scores[1, mask] = UNSCORED
                if promising and count <= len(prior.parent_costs):
                    parent = given[count - 1]
                    flat, nested, rows = table_gains(dirichlet, child, parent, given[: count - 1])
                    rules.tally[TESTS] += 1
                    for which, gain in enumerate((flat, nested)):
                        step = step_score(gain, rows / rules.rows, prior, count - 1, rules, child, parent)
                        scores[which, mask] = scores[which, earlier] + step if rows or step > 0 else UNSCORED
            best[mask] = max(best[mask], scores[0, mask], scores[1, mask])
        for which in range(2):
            totals = families.totals[which, child]
            for mask in range(1 << size):
                totals[mask] = scores[which, mask]
            sum_subsets(totals, size, best)
