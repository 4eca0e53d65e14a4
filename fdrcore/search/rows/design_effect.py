"""How much the dependence that no design has removed widens the variance of a correlation."""

import numpy as np
from numpy.typing import NDArray

from fdrcore.data.rows.dependence import Positions, Values, sums_by

MOST_VARIABLES = 16
FEWEST_CLUSTERS = 12
CENTRING, MOST_CENTRING = 1.3, 0.8
MOST_ROWS_IN_A_BLOCK = 200


def design_effect(residuals: Values, groups: Positions | None, steps: NDArray[np.int64] | None, share: float) -> float:
    """The cluster-robust variance of the residuals' cross products over their plain one (Liang and Zeger 1986).

    Clusters are groups, or blocks of time; a panel also has its periods (Cameron, Gelbach and Miller 2011). It is
    averaged over the unlinked pairs, and counts where it is beyond chance.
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
    chosen = ratios[unlinked]
    return max(float(chosen.mean() - 1 - 2 * np.sqrt(4 / count / len(chosen))), 0.0)


def centring_effect(now: Values, past: Values, stretch: float) -> float:
    """What is added to the variance of a lagged coefficient when a mean or a trend is fitted to each `stretch` of rows.

    A series forgets in (1 + ρ) / (1 - ρ) steps. Where that nears the stretch, its past depends on the errors through
    the fit, as in Dickey and Fuller's regression. The constants were measured on simulated series and panels.
    """
    now, past = np.nan_to_num(now), np.nan_to_num(past)
    slopes = np.vecdot(now, past) / np.maximum(np.vecdot(past, past), 1e-12)
    slopes = np.clip(slopes + (1 + slopes) / stretch, 0, 0.999)
    return float(np.minimum(CENTRING * (1 + slopes) / (1 - slopes) / stretch, MOST_CENTRING).mean())
