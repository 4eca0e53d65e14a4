"""How the score of an ordinal variable follows the normal variable that it may be a coarse view of."""

from math import factorial

import numpy as np
from numpy.polynomial.hermite_e import hermevander
from numpy.typing import NDArray

from fdrcore.data.dataset import MISSING
from fdrcore.kernels.citests.latent import HERMITE_TERMS

LEAST_RELIABILITY = 0.7  # a column that is mostly one value says too little of a latent one to be corrected for it
_NORMS = np.sqrt([2 * np.pi * factorial(term + 1) for term in range(HERMITE_TERMS)])


def hermite_series(codes: NDArray[np.uint8], score: NDArray[np.float32]) -> NDArray[np.float64]:
    """The score's correlation with each Hermite polynomial. Zeros if it is too coarse to stand for one.

    A step of height h at the threshold t has E[h 1(Z > t) He_k(Z)] = h phi(t) He_{k-1}(t).
    """
    from scipy.special import ndtri

    counts, sums = (np.bincount(codes, weights)[:MISSING] for weights in (None, score))
    counts, values = counts[counts > 0], sums[counts > 0] / counts[counts > 0]
    if len(counts) < 3:
        return np.zeros(HERMITE_TERMS)
    shares = counts / counts.sum()
    thresholds = ndtri(np.cumsum(shares)[:-1])
    series = np.diff(values) * np.exp(-(thresholds**2) / 2) @ hermevander(thresholds, HERMITE_TERMS - 1)
    series /= _NORMS * np.sqrt(shares @ values**2 - (shares @ values) ** 2)
    return series * (series[0] ** 2 >= LEAST_RELIABILITY)
