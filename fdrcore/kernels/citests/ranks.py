"""Normal scores, and the curves of a score that other variables may follow."""

import math

import numpy as np

from fdrcore.kernels.citests.algebra import dot
from fdrcore.kernels.jit.compiler import inlined, kernel

CURVE_TERMS = 4


@kernel
def normal_scores(values: np.ndarray, orders: np.ndarray, quantiles: np.ndarray, out: np.ndarray) -> None:
    """Each row's mid-ranks through the normal quantile, centred. Missing values, given as infinity, become 0."""
    rows = values.shape[1]
    for variable in range(len(values)):
        column, order, scores = values[variable], orders[variable], out[variable]
        present = rows
        while present and column[order[present - 1]] == np.inf:
            present -= 1
            scores[order[present]] = 0.0
        stretch = (rows + 1) / (present + 1)
        total, first = 0.0, 0
        while first < present:
            last = first + 1
            while last < present and column[order[last]] == column[order[first]]:
                last += 1
            # `quantiles` is tabulated at every half rank of a complete column.
            score = quantiles[int((first + last + 1) * stretch + 0.5)]
            for place in range(first, last):
                scores[order[place]] = score
            total += score * (last - first)
            first = last
        if abs(total) > 1e-3:
            for place in range(present):
                scores[order[place]] -= total / present


@inlined
def _remove(column: np.ndarray, direction: np.ndarray, norm: float) -> None:
    weight = np.float32(dot(column, direction) / norm if norm > 0.0 else 0.0)
    for row in range(len(column)):
        column[row] -= weight * direction[row]


@kernel
def curve_terms(score: np.ndarray, present: np.ndarray, out: np.ndarray) -> None:
    """Unit columns orthogonal to a constant, the score and each other, or zeros where too few values differ.

    They are powers of a squashed score, so that no single row carries much of any of them.
    """
    squashed = out[CURVE_TERMS - 1]
    for row in range(len(score)):
        squashed[row] = score[row] / np.sqrt(np.float32(2.5) + score[row] * score[row])
    for row in range(len(score)):
        out[0, row] = squashed[row] * squashed[row]
    for term in range(1, CURVE_TERMS):
        lower, column = out[term - 1], out[term]
        for row in range(len(score)):
            column[row] = lower[row] * squashed[row]
    count, norm = dot(present, present), dot(score, score)
    for term in range(CURVE_TERMS):
        column = out[term]
        whole = dot(column, column)
        _remove(column, present, count)
        _remove(column, score, norm)
        for earlier in range(term):
            _remove(column, out[earlier], 1.0)
        left = dot(column, column)
        scale = np.float32(1.0 / math.sqrt(left) if left > 1e-5 * whole else 0.0)
        for row in range(len(column)):
            column[row] *= scale


@kernel
def all_curve_terms(scores: np.ndarray, presence: np.ndarray, presence_rows: np.ndarray, out: np.ndarray) -> None:
    """The curve terms of each score. The last row of `presence` is all ones, for the complete variables."""
    for variable in range(len(scores)):
        curve_terms(scores[variable], presence[presence_rows[variable]], out[variable])
