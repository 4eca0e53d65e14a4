"""The scale on which a continuous variable's group means, trend and past add up.

Ranks serve independent rows, but they bend a random walk, and hide the changes within a group among the differences
between groups. So each variable takes whichever of its values, their logarithms and their normal scores leaves the
most nearly normal residuals.
"""

import numpy as np

from fdrcore.data import normal_scores as scores
from fdrcore.data.rows.dependence import Positions, Values, innovations, shifted, standardised
from fdrcore.data.rows.nuisance import Nuisance

NORMAL_ENOUGH = 0.25  # of Jarque and Bera's statistic, for each row: a skewness of 1.2, or an excess kurtosis of 2.4


def normal_scores(values: Values) -> Values:
    return np.array(list(map(scores.normal_scores, values))).reshape(values.shape)


def logarithms(values: Values) -> Values:
    """Zeros count as half the smallest positive value of their column. A column with negative values is kept."""
    floor = np.fmin.reduce(np.where(values > 0, values, np.inf), axis=1, keepdims=True) / 2
    signed = (values < 0).any(axis=1, keepdims=True) | np.isinf(floor)
    return np.where(signed, values, np.log(np.maximum(values, np.where(signed, 1.0, floor))))


def on_additive_scale(values: Values, nuisance: Nuisance, earlier: Positions | None = None) -> Values:
    """Standardised, with the gaps kept."""
    if not len(values):
        return values
    gaps = np.isnan(values)
    scales = np.array([standardised(scale) for scale in (values, logarithms(values), normal_scores(values))])
    scales[:, gaps] = np.nan
    residuals = nuisance.residuals(scales.reshape(-1, values.shape[1]))
    if earlier is not None:
        past = shifted(residuals, earlier)
        unusable = np.isnan(past + residuals)
        residuals = innovations(np.where(unusable, 0.0, residuals), [np.where(unusable, 0.0, past)])
        residuals[unusable] = np.nan
    counts = np.maximum(np.count_nonzero(~np.isnan(residuals), axis=1), 1)
    residuals = standardised(residuals)
    squares = residuals * residuals
    skewness, kurtosis = np.vecdot(squares, residuals) / counts, np.vecdot(squares, squares) / counts
    misfit = (counts * (skewness**2 / 6 + np.maximum(kurtosis - 3, 0) ** 2 / 24)).reshape(3, -1)
    misfit[2] += NORMAL_ENOUGH * counts[: len(values)]  # scores are normal by construction
    return scales[misfit.argmin(axis=0), np.arange(len(values))]
