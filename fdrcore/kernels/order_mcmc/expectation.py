"""The E step for a multivariate normal with missing values."""

import numpy as np

from fdrcore.kernels.citests.algebra import factorise
from fdrcore.kernels.jit.compiler import inlined, kernel, vectorised


@vectorised
def _product(first: np.ndarray, second: np.ndarray) -> float:
    total = 0.0
    for place in range(len(first)):
        total += first[place] * second[place]
    return total


@inlined
def _invert(precision: np.ndarray, missing: np.ndarray, factor: np.ndarray, out: np.ndarray) -> None:
    """The inverse of the block of the missing columns, which is their covariance given the others."""
    size = len(missing)
    for i in range(size):
        for j in range(i + 1):
            factor[i, j] = precision[missing[i], missing[j]]
    factorise(factor, 0, size, 0, 0.0)
    # The transpose of the factor's inverse goes on and above its diagonal.
    for j in range(size):
        for i in range(j + 1, size):
            factor[j, i] = -factor[i, i] * _product(factor[i, j:i], factor[j, j:i])
    for i in range(size):
        for j in range(i + 1):
            out[i, j] = out[j, i] = _product(factor[i, i:size], factor[j, i:size])


@kernel
def fill_expectations(
    precision: np.ndarray,
    rows: np.ndarray,
    patterns: np.ndarray,
    starts: np.ndarray,
    spread: np.ndarray,
    missing: np.ndarray,
    scratch: np.ndarray,
) -> None:
    """Rows starts[k]:starts[k + 1] lack the columns of pattern k, which receive their conditional means.

    Their conditional covariances are added to `spread`.
    """
    covariance, pulls = scratch[1], scratch[2, 0]
    for pattern in range(len(patterns)):
        size = 0
        for column in range(patterns.shape[1]):
            missing[size] = column
            size += patterns[pattern, column]
        _invert(precision, missing[:size], scratch[0], covariance)
        for i in range(size):
            for j in range(size):
                spread[missing[i], missing[j]] += (starts[pattern + 1] - starts[pattern]) * covariance[i, j]
        for row in range(starts[pattern], starts[pattern + 1]):
            for i in range(size):
                pulls[i] = _product(precision[missing[i]], rows[row])
            for i in range(size):
                rows[row, missing[i]] -= _product(covariance[i, :size], pulls[:size])
