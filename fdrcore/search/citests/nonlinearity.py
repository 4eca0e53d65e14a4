"""Screens continuous variables for nonlinear association, and gives them curve terms."""

import numpy as np
from numpy.typing import NDArray

from fdrcore.kernels.citests.basis import FULL_WIDTH, PRESENCE, START, WIDTH
from fdrcore.kernels.citests.ranks import CURVE_TERMS, all_curve_terms, curve_terms
from fdrcore.runtime.progress import Progress
from fdrcore.runtime.threads import BATCH_VALUES, batches

SCREEN_PRODUCTS = 5e9  # multiplications spent looking for curves, unless that leaves under SCREEN_ROWS rows
SCREEN_ROWS = 2000
SCREEN_LEVEL = 0.002  # the chance of seeing any curve in data that have none
BEND = 4  # a curve that explains this many times what a line does is tested in its place


def find_curves(
    features: NDArray[np.float32],
    variables: NDArray[np.int64],
    presence: NDArray[np.float32],
    scored: NDArray[np.intp],
    progress: Progress,
) -> tuple[NDArray[np.bool_], NDArray[np.bool_]]:
    """Which variables some other follows along a curve; and [x, y]: a line in x would miss y (or empty).

    Any curve must be allowed for when its variable is given. But an end is tested through its curve terms only
    where a line would miss the link, and only one end is: those terms also react to spreads that vary together,
    which conditioning cannot remove.
    """
    from scipy.special import chdtri

    tests = max(len(scored), 1) * len(features)
    stride = max(int(features.shape[1] / max(SCREEN_ROWS, SCREEN_PRODUCTS / (CURVE_TERMS * tests))), 1)
    sample, presence = np.ascontiguousarray(features[:, ::stride]), np.ascontiguousarray(presence[:, ::stride])
    rows, starts = sample.shape[1], variables[:, START]
    # Under independence, a unit column's product with a feature has that feature's mean square as its variance.
    squares = np.maximum(np.einsum("ij,ij->i", sample, sample) / rows, np.float32(1e-20))
    limit = chdtri(CURVE_TERMS, SCREEN_LEVEL / tests)
    curved, bends = np.zeros(len(variables), bool), {}
    parts = batches(len(scored), BATCH_VALUES // max(rows, len(features)))
    progress.begin("Looking for curves", len(parts))
    for batch in parts:
        chosen = scored[batch]
        terms, scores = np.empty((len(chosen), CURVE_TERMS, rows), np.float32), sample[starts[chosen]]
        all_curve_terms(scores, presence, variables[chosen, PRESENCE], terms)
        products = (terms.reshape(-1, rows) @ sample.T).reshape(len(chosen), CURVE_TERMS, -1)
        by_curve = np.einsum("itj,itj->ij", products, products) / squares
        if by_curve.max() > limit:
            by_line = (scores @ sample.T) ** 2 / np.outer(rows * squares[starts[chosen]], squares)
            by_curve, by_line = (np.maximum.reduceat(each, starts, axis=1) for each in (by_curve, by_line))
            curved[chosen] = by_curve.max(axis=1) > limit
            for row, other in np.argwhere(by_curve > np.maximum(limit, BEND * by_line)).tolist():
                bends[chosen[row], other] = by_curve[row, other]
        progress.advance()
    curved_pairs = np.zeros((len(variables) if bends else 0,) * 2, bool)
    for (x, y), explained in bends.items():
        curved_pairs[x, y] = explained >= bends.get((y, x), 0.0)
    return curved, curved_pairs


def add_curves(
    features: NDArray[np.float32],
    variables: NDArray[np.int64],
    presence: NDArray[np.float32],
    terms: NDArray[np.int64],
) -> NDArray[np.float32]:
    """The features with so many curve terms after each variable's score. Updates `variables` to match."""
    variables[:, FULL_WIDTH] += terms
    shifts = np.cumsum(terms) - terms
    wider = np.empty((variables[:, FULL_WIDTH].sum(), features.shape[1]), np.float32)
    wider[np.arange(len(features)) + np.repeat(shifts, variables[:, WIDTH])] = features
    variables[:, START] += shifts
    curves = np.empty((CURVE_TERMS, features.shape[1]), np.float32)
    for start, row, width in variables[terms > 0][:, [START, PRESENCE, FULL_WIDTH]].tolist():
        curve_terms(wider[start], presence[row], curves)
        wider[start + 1 : start + width] = curves[: width - 1]
    return wider
