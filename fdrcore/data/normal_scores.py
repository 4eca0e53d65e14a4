"""Normal scores, the scale on which continuous variables are compared."""

import numpy as np
from numpy.typing import ArrayLike, NDArray


def normal_scores(values: ArrayLike) -> NDArray[np.float64]:
    """The normal quantile of each value's mid-rank over n + 1. NaN stays NaN."""
    values = np.asarray(values, dtype=np.float64)
    present, scores = ~np.isnan(values), np.full(len(values), np.nan)
    _, places, counts = np.unique(values[present], return_inverse=True, return_counts=True)
    scores[present] = level_scores(counts)[places]
    return scores


def level_scores(counts: NDArray[np.intp]) -> NDArray[np.float64]:
    """The normal score of each of some ascending values, from how often each occurs."""
    from scipy.special import ndtri  # slow to import

    return np.asarray(ndtri((np.cumsum(counts) - (counts - 1) / 2) / (counts.sum() + 1)))
