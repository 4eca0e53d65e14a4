"""The arithmetic of Benjamini-Hochberg and Benjamini-Yekutieli, shared by PC-FDR and the estimators."""

import numpy as np
from numpy.typing import NDArray

from fdrcore.vocabulary import STEP_UP
from fdrcore.vocabulary.terms import load


def independent_nulls(hypotheses: int) -> float:
    return float(hypotheses)


def dependent_nulls(hypotheses: int) -> float:
    """m (1 + 1/2 + ... + 1/m)."""
    from scipy.special import digamma

    return hypotheses * float(digamma(hypotheses + 1) + np.euler_gamma)


def family_size(hypotheses: int, estimator: str) -> float:
    """The number of null p-values that a step-up procedure expects below t, divided by t."""
    return load(STEP_UP[estimator].null_count)(hypotheses)


def expected_false(log_p: NDArray[np.float64], family: float) -> NDArray[np.float64]:
    """The expected number of false links among the first 1, 2, ... links.

    With m the `family_size`, in order of p-value this is m t at each link's own p-value t. In any other order,
    a set of links holds at most m t false ones at or below t, plus all those above t, at the best t.
    """
    below = family * np.exp(log_p)
    if np.all(log_p[1:] >= log_p[:-1]):
        return below
    cuts = np.unique(np.append(below[below < len(below)], 0.0))
    bounds = cuts.copy()
    expected = np.empty(len(below))
    for rank, position in enumerate(np.searchsorted(cuts, below)):
        bounds[:position] += 1
        expected[rank] = bounds.min()
    return expected
