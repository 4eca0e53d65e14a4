"""A floor under LMM's local FDR, which is too low where the search never conditioned on the true common cause."""

import numpy as np
from numpy.typing import NDArray

from fdrcore.search.problem import Problem

MOST_PRIOR_ODDS = 50  # against a link


def least_log_local_fdr(
    log_p: NDArray[np.float64], log_p_alone: NDArray[np.float64], variables: int
) -> NDArray[np.float64]:
    """A p-value leaves a Bayes factor of at least -e p log p for independence (Sellke et al. 2001).

    The prior odds are even, unless a set explains nine tenths of the pair's evidence: of the many pairs that one hub
    explains, some keep a small p-value by chance. Such pairs outnumber the hub's links as the variables do.
    """
    capped = np.clip(log_p, -1e300, -1.0)
    prior_odds = np.where(log_p_alone < 10 * capped, min(variables, MOST_PRIOR_ODDS), 1.0)
    return -np.logaddexp(0.0, -(1 + capped + np.log(-prior_odds * capped)))


def describe(problem: Problem) -> str:
    return "No link was given a higher probability than its largest p-value allows."
