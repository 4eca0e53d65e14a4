"""How much the dependence that no design has removed widens the variance of a correlation."""

import numpy as np
from numpy.typing import NDArray

from fdrcore.data.rows.dependence import Positions, Values, sums_by

MOST_VARIABLES = 16
FEWEST_CLUSTERS = 12
MOST_ROWS_IN_A_BLOCK = 200


def design_effect(residuals: Values, groups: Positions | None, steps: NDArray[np.int64] | None, share: float) -> float:
    """The cluster-robust variance of the residuals' cross products over their plain one (Liang and Zeger 1986).

    Clusters are groups, or blocks of time; a panel also has its periods (Cameron, Gelbach and Miller 2011). It is
    averaged over the unlinked pairs of the more dependent half of the variables, and counts as far as it is beyond chance.
    `share` is what the lost degrees of freedom already take.
    """
    rows = residuals.shape[1]
    residuals = residuals[np.argsort((residuals**4).sum(axis=1).round(6), kind="stable")[:MOST_VARIABLES]]
    clusterings = []
    if groups is not None and groups.max() >= FEWEST_CLUSTERS:
        clusterings.append(groups)
    elif steps is not None:
        blocks = steps // min(int(np.sqrt(rows)), MOST_ROWS_IN_A_BLOCK)
        clusterings.append(blocks if groups is None else groups * (blocks.max() + 1) + blocks)
    if groups is not None and steps is not None:
        clusterings.append(steps)
    if len(residuals) < 2:
        return 1.0
    return 1.0 + sum(_excess(residuals, np.unique(each, return_inverse=True)[1], share) for each in clusterings)


def _excess(residuals: Values, clusters: Positions, share: float) -> float:
    size, count = len(residuals), int(clusters.max()) + 1
    if count < FEWEST_CLUSTERS / 2:
        return 0.0
    ratios = np.zeros((size, size))
    for place in range(1, size):
        products = residuals[:place] * residuals[place]
        products -= products.mean(axis=1, keepdims=True)
        sums = sums_by(clusters, products)
        ratios[place, :place] = np.vecdot(sums, sums) / np.maximum(np.vecdot(products, products), 1e-12)
    ratios = (ratios + ratios.T) * share * count / (count - 1)
    # The products of a linked pair also vary with the strength of its link, which harms no test.
    strengths = np.abs(residuals @ residuals.T) + np.diag(np.full(size, np.inf))
    unlinked = strengths <= max(np.quantile(strengths[np.tril_indices(size, -1)], 0.5), 2 * np.sqrt(len(clusters)))
    means = (ratios * unlinked).sum(axis=1) / np.maximum(unlinked.sum(axis=1), 1)
    worst = np.argsort(-means, kind="stable")[: max((size + 1) // 2, 2)]
    chosen = ratios[worst][unlinked[worst]]
    return max(float(chosen.mean() - 1 - 2 * np.sqrt(4 / count / len(chosen))), 0.0)
