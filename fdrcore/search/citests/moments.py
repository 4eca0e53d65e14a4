"""One correlation matrix of the features, whatever values are missing.

Sets of parents can be compared only on the same rows, and no row need be complete for all of them. So they are scored
on the expected cross products of a normal model, as in Friedman's (1998) structural EM. Tests never use these.
"""

import numpy as np
from numpy.typing import NDArray

from fdrcore.kernels.citests.basis import FULL_WIDTH, PRESENCE
from fdrcore.kernels.order_mcmc.expectation import fill_expectations
from fdrcore.search.citests.features import Features, cross_products

STEPS = 8
MOST_WORK = 2e10  # multiplications; a larger table gets fewer steps
MOST_CELLS = 5e7  # in the incomplete rows


def expected_correlations(shared: Features) -> NDArray[np.float64]:
    products = shared.gram if len(shared.gram) else cross_products(shared.features)
    if len(shared.presence) > 1:
        products = _with_expectations(shared, products)
    scale = 1 / np.sqrt(np.maximum(products.diagonal(), 1e-30))
    return products * scale * scale[:, None]


def _with_expectations(shared: Features, products: NDArray[np.float64]) -> NDArray[np.float64]:
    size, n = shared.features.shape
    masks = np.repeat(shared.variables[:, PRESENCE], shared.variables[:, FULL_WIDTH])
    incomplete = np.flatnonzero(shared.presence.min(axis=0) == 0)
    if len(incomplete) * size > MOST_CELLS:
        return products
    gaps = shared.presence[:, incomplete].T == 0
    keys = np.ascontiguousarray(np.packbits(gaps, axis=1))
    _, examples, kinds = np.unique(keys.view(f"V{keys.shape[1]}").ravel(), return_index=True, return_inverse=True)
    patterns, starts = np.ascontiguousarray(gaps[examples][:, masks]), np.append(0, np.cumsum(np.bincount(kinds)))
    rows = np.ascontiguousarray(shared.features[:, incomplete[np.argsort(kinds)]].T, np.float64)
    complete = products - rows.T @ rows
    complete_sums = -rows.sum(axis=0)  # features are centred
    variances = np.maximum(products.diagonal() / np.maximum(shared.presence.sum(axis=1)[masks], 1), 1e-12)
    # Without a ridge, a column with few values would be predicted perfectly, and wrongly, from all the others.
    ridge = (size / n + 1e-4) * variances
    lacking = patterns.sum(axis=1, dtype=float)
    work = size**3 + len(rows) * size**2 + 3 * np.sum(lacking**3)
    missing, scratch = np.empty(size + 1, np.int64), np.empty((3, *[int(lacking.max())] * 2))
    covariance, means = products / n, np.zeros(size)
    np.fill_diagonal(covariance, variances)
    for _ in range(int(min(STEPS, MOST_WORK / work))):
        spread = -np.diag(ridge * (np.diff(starts) @ patterns))
        rows -= means
        fill_expectations(np.linalg.inv(covariance + np.diag(ridge)), rows, patterns, starts, spread, missing, scratch)
        rows += means
        means = (complete_sums + rows.sum(axis=0)) / n
        covariance = (complete + rows.T @ rows + spread) / n - np.outer(means, means)
    constant = products.diagonal() <= 1e-12
    covariance[constant] = covariance[:, constant] = 0.0
    return covariance
