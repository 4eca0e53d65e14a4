"""Removes the bias that a group's mean puts into the regression on its past (Nickell 1981).

The mean holds the later errors, so the centred past is correlated with the error, by about -1 / T. With many groups
that would show as lagged links. Its expectation follows from the autoregression (Breitung, Kripfganz and Hayakawa
2022), which is therefore solved with it, and the present values are moved to the corrected fit.
"""

from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from fdrcore.data.dataset import Dataset
from fdrcore.data.rows.dependence import Positions, earlier_rows, values_of

LONGEST_REACH = 60  # steps
ROWS_FOR_A_COEFFICIENT = 5
ROUNDS = 40


def without_nickell_bias(
    data: Dataset, own: list[int], lags: int, groups: Positions, steps: NDArray[np.int64]
) -> Dataset:
    """`data` ends with the copies of the variables `own`, lag by lag. Only continuous variables can be moved."""
    assert data.nuisance is not None
    size, free = len(own), data.n_rows - data.nuisance.rank
    moved = data.is_numeric[own]
    if free < ROWS_FOR_A_COEFFICIENT * size * lags or not moved.any():
        return data
    copies = list(range(len(data.names) - size * lags, len(data.names)))
    now, past = (np.nan_to_num(data.nuisance.residuals(values_of(data, each))) for each in (own, copies))
    inverse = np.linalg.pinv(past @ past.T, rtol=1e-8, hermitian=True)
    plain = now @ past.T @ inverse
    errors = now - plain @ past
    plain_squares, past_squares = errors @ errors.T, past @ past.T
    shares = 1 / np.bincount(groups)[groups]
    reach = range(1, min(int(np.ptp(steps)), LONGEST_REACH) + 1)
    weights = [shares[earlier_rows(groups, steps, distance) >= 0].sum() for distance in reach]

    correction = np.zeros_like(plain)
    companion = np.eye(size * lags, k=-size)
    for _ in range(ROUNDS):
        companion[:size] = plain + correction
        root = np.abs(np.linalg.eigvals(companion)).max()
        response = np.zeros((size * lags, size))
        response[:size] = (plain_squares + correction @ past_squares @ correction.T) / free
        expected = np.zeros_like(response)
        for weight in weights:
            expected += weight * response
            response = companion @ response / max(root, 1.0)
        correction, before = expected.T @ inverse, correction
        if root > 1 or np.abs(correction - before).max() < 1e-3:  # explosive, or converged
            break
    numbers = data.numbers.copy()
    numbers[data.slots[np.array(own)[moved]]] += (correction @ past)[moved]
    return replace(data, numbers=numbers)
