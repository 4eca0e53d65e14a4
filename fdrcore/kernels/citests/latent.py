"""Conditioning on the continuous variable behind an ordinal one.

A rating S is a coarse view of some Z. In X - Z - Y it blocks only a part of the path, and many rows show the rest.
But a count, or a rating that people act on, is itself the cause. The data cannot say which, so a pair is separated
if either model, or any between them, separates it.
"""

import math

import numpy as np

from fdrcore.kernels.citests.algebra import factorise
from fdrcore.kernels.jit.compiler import inlined, inner

HERMITE_TERMS = 6
PLAUSIBLE = 0.01  # the latent model must leave each variable this share of its variance


@inlined
def _first_order_part(correlation: float, first: np.ndarray, second: np.ndarray) -> float:
    """a1 b1 rho, where the polychoric rho solves r = sum of a_k b_k rho^k (Mehler's formula), by Newton's method."""
    linear = first[0] * second[0]
    rho = min(max(correlation / linear, -1.0), 1.0)
    for _ in range(3):
        value = slope = 0.0
        for term in range(HERMITE_TERMS - 1, -1, -1):
            slope = slope * rho + (term + 1) * first[term] * second[term]
            value = (value + first[term] * second[term]) * rho
        rho = min(max(rho - (value - correlation) / max(slope, 0.1 * linear), -1.0), 1.0)
    return linear * rho


@inner
def latent_moments(
    moments: np.ndarray,
    columns: np.ndarray,
    owners: np.ndarray,
    given: int,
    hermite: np.ndarray,
    centre: bool,
    out: np.ndarray,
) -> None:
    """The cross products of some columns, as if the ordinal ones among the first `given` had no error.

    `owners` has the variable of each ordinal score, and -1 elsewhere. With `centre`, column 0 is a constant.
    """
    for i in range(len(columns)):
        for j in range(i + 1):
            out[i, j] = moments[columns[i], columns[j]]
            if centre:
                out[i, j] -= moments[columns[i], 0] * moments[columns[j], 0] / moments[0, 0]
        for j in range(i if owners[i] >= 0 else 0):
            scale = math.sqrt(max(out[i, i] * out[j, j], 0.0))
            if owners[j] >= 0 and scale > 0.0:
                out[i, j] = scale * _first_order_part(out[i, j] / scale, hermite[owners[i]], hermite[owners[j]])
    for i in range(given):
        if owners[i] >= 0:
            out[i, i] *= hermite[owners[i], 0] ** 2


@inner
def factorise_latent(moments: np.ndarray, owners: np.ndarray, given: int, middle: int) -> bool:
    """Whether the latent model is possible: no variable may follow from the others more closely than wholly."""
    factorise(moments, 0, given, 0, PLAUSIBLE)
    factorise(moments, given, middle, given, PLAUSIBLE)
    factorise(moments, middle, len(owners), given, PLAUSIBLE)
    possible = moments[given, given] > 0.0 and moments[middle, middle] > 0.0
    for i in range(given):
        possible &= owners[i] < 0 or moments[i, i] > 0.0
    return possible


@inner
def share_left(observed: np.ndarray, latent: np.ndarray, given: int, middle: int, size: int) -> float:
    """The least squared norm on the segment between two blocks of correlations, over that of the first."""
    norm = along = length = 0.0
    for i in range(middle, size):
        for j in range(given, middle):
            step = latent[i, j] - observed[i, j]
            norm += observed[i, j] ** 2
            along -= observed[i, j] * step
            length += step * step
    if along <= 0.0:
        return 1.0
    fraction = min(along / length, 1.0)
    return max(1.0 - fraction * (2.0 * along - fraction * length) / norm, 0.0)
