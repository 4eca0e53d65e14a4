"""A floor under LMM's local FDR, which is too low where the search never conditioned on the true common cause."""

import numpy as np
from numpy.typing import NDArray

from fdrcore.search.problem import Problem


def least_log_local_fdr(log_p: NDArray[np.float64]) -> NDArray[np.float64]:
    """At even prior odds, a p-value leaves odds of at least -e p log p on independence (Sellke et al. 2001)."""
    capped = np.clip(log_p, -1e300, -1.0)
    return -np.logaddexp(0.0, -(1 + capped + np.log(-capped)))


def describe(problem: Problem) -> str:
    return "No link was given a higher probability than its largest p-value allows at even prior odds."
