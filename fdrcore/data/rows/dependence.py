"""Measures of the dependence between rows. Values have a row for each column of the table, with NaN for a gap.

A false link needs dependence in both of its ends: the variance of a correlation is 1 + 2 Σ ρx(k) ρy(k) times that for
independent rows (Bartlett 1935). So nothing is corrected until two columns show it.
"""

from collections.abc import Hashable
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from fdrcore.data.dataset import MISSING, Dataset

Values = NDArray[np.float64]
Positions = NDArray[np.intp]

MOST_SAMPLED = 64  # variables
ENOUGH_ROWS, ENOUGH_GROUPS = 8000, 200
LEVEL = 0.002  # the chance of finding one kind of dependence in independent rows
FAIR_Z = 2.6
CLIP = 3.0  # standard deviations
SCREEN_LAGS = 4
SCREEN_BLOCK = 32  # rows


class Correlations(NamedTuple):
    """[a, b]: of column a with an earlier value of column b."""

    r: Values
    z: Values


def sampled_variables(data: Dataset, most: int = MOST_SAMPLED) -> list[int]:
    """The variables that a decision rests on. They are spread evenly over the names, so that their order is moot."""
    by_name = _by_name(data.names)
    return by_name[:: -(-len(by_name) // most) or 1]


@lru_cache(maxsize=2)
def _by_name(names: tuple[Hashable, ...]) -> list[int]:
    return sorted(range(len(names)), key=list(map(str, names)).__getitem__)


def some_rows(groups: Positions) -> Positions:
    """Enough rows to judge by: those of the first groups, thinned if these are large."""
    count = max(int(np.searchsorted(np.cumsum(np.bincount(groups)), ENOUGH_ROWS)) + 1, ENOUGH_GROUPS)
    rows = np.flatnonzero(groups < count)
    if len(rows) <= 2 * ENOUGH_ROWS:
        return rows
    return rows[np.sort(np.random.default_rng(0).choice(len(rows), ENOUGH_ROWS, replace=False))]


def values_of(data: Dataset, variables: list[int] | None = None, rows: Positions | slice = slice(None)) -> Values:
    """Of all variables by default. A categorical one stands as its codes, which keep any dependence that it has."""
    chosen = slice(None) if variables is None else variables
    numeric, slots = data.is_numeric[chosen], data.slots[chosen]
    codes, numbers = data.codes[:, rows][slots[~numeric]], data.numbers[:, rows][slots[numeric]]
    values = np.empty((len(slots), codes.shape[1]))
    values[numeric], values[~numeric] = numbers, np.where(codes == MISSING, np.nan, codes)
    return values


def standardised(values: Values) -> Values:
    """With mean 0 and variance 1, and 0 for a gap."""
    present = ~np.isnan(values)
    counts = np.maximum(present.sum(axis=1, keepdims=True), 1)
    values = np.where(present, values, 0.0)
    values /= np.maximum(np.abs(values).max(axis=1, keepdims=True), np.finfo(float).tiny)
    values -= values.sum(axis=1, keepdims=True) / counts
    values *= present
    spread = np.sqrt(np.vecdot(values, values)[:, None] / counts)
    return values / np.where(spread > 1e-12, spread, np.inf)


def tamed(values: Values) -> Values:
    """Standardised, with the outliers drawn in: a quick stand-in for normal scores."""
    return standardised(np.where(np.isnan(values), np.nan, standardised(values).clip(-CLIP, CLIP)))


def sums_by(levels: Positions, values: Values | NDArray[np.bool_]) -> Values:
    return np.array([np.bincount(levels, column) for column in values], float).reshape(len(values), levels.max() + 1)


def means_by(levels: Positions, values: Values, present: NDArray[np.bool_]) -> Values:
    """Each column's mean at each level, or 0 where it has none. Gaps must be 0, as `standardised` leaves them."""
    return sums_by(levels, values) / np.maximum(sums_by(levels, present), 1)


def critical_z(tests: float, level: float = LEVEL) -> float:
    from scipy.special import ndtri

    return float(-ndtri(level / 2 / max(tests, 1)))


def variance_ratios(values: Values, groups: Positions) -> tuple[Values, Values, Values]:
    """Each standardised column's F between groups, its p-value, and the mean size of its groups."""
    from scipy.special import fdtrc

    sizes = sums_by(groups, (values != 0).astype(float))
    rows, count = sizes.sum(axis=1), np.count_nonzero(sizes, axis=1)
    between = (sums_by(groups, values) ** 2 / np.maximum(sizes, 1)).sum(axis=1)
    first, second = np.maximum(count - 1, 1), np.maximum(rows - count, 1)
    ratios = between / first / np.maximum((np.vecdot(values, values) - between) / second, 1e-12)
    return ratios, np.where(rows > count, fdtrc(first, second, ratios), 1.0), rows / np.maximum(count, 1)


def intraclass(ratios: Values, sizes: Values) -> Values:
    excess = np.maximum(ratios - 1, 0.0)
    return excess / np.maximum(excess + sizes, 1.0)


def clustering(values: Values, groups: Positions) -> Values:
    """Each column's intraclass correlation, or 0 where the F test does not show it."""
    ratios, p_values, sizes = variance_ratios(values, groups)
    return np.where(p_values < LEVEL / len(values), intraclass(ratios, sizes), 0.0)


def in_two_columns(evidence: NDArray[np.generic]) -> bool:
    return int(np.count_nonzero(evidence)) >= 2


def autocorrelation(values: Values, lag: int = 1) -> tuple[Values, Values]:
    """Each column's, in the order given, and its z. Normalising by the products keeps rare values from passing."""
    products = values[:, lag:] * values[:, :-lag]
    total, squares = products.sum(axis=1), np.maximum(np.vecdot(values, values), 1e-12)
    return total / squares, total / np.sqrt(np.maximum(np.vecdot(products, products), squares**2 / values.shape[1]))


def follows_order(values: Values) -> bool:
    """Whether neighbouring rows are plainly alike in two columns, or fairly so in half. `values` are standardised."""
    z = np.abs([autocorrelation(values, lag)[1] for lag in range(1, SCREEN_LAGS + 1)])
    shown = (z.max(axis=0) > critical_z(z.size)) | (likeness_in_blocks(values) > 0)
    return in_two_columns(shown) or int(np.sum(z[0] > FAIR_Z)) >= max(len(values) / 2, 2)


def likeness_in_blocks(values: Values) -> Values:
    """Weak dependence that reaches far shows in the means of neighbouring rows."""
    rows = values.shape[1]
    return clustering(values, np.arange(rows) // SCREEN_BLOCK) if rows >= 4 * SCREEN_BLOCK else np.zeros(len(values))


def earlier_rows(groups: Positions | None, steps: NDArray[np.int64], lag: int) -> Positions:
    """For each row, the row of its group that is `lag` steps earlier, or -1."""
    keys = steps - steps.min()
    keys = keys if groups is None else groups * (keys.max() + lag + 1) + keys
    ranked = np.argsort(keys, kind="stable")
    found = ranked[np.searchsorted(keys, keys - lag, sorter=ranked)]
    return np.where(keys[found] == keys - lag, found, -1)


def shifted(values: Values, earlier: Positions) -> Values:
    return np.where(earlier >= 0, values[:, earlier], np.nan)


def lagged_correlations(
    values: Values, earlier: Positions, groups: Positions | None, pasts: Values | None = None
) -> Correlations:
    """`values` are standardised residuals. Taking out a group's mean leaves its rows correlated by -1 / (n - 1)."""
    later = np.flatnonzero(earlier >= 0)
    now, before = values[:, later], (values if pasts is None else pasts)[:, earlier[later]]
    products = now @ before.T
    if groups is not None:
        sizes = np.bincount(groups)
        pairs = np.bincount(groups[later], minlength=len(sizes))
        products += values * (pairs / np.maximum(sizes * (sizes - 1), 1))[groups] @ values.T
    scale = np.maximum(np.outer(np.vecdot(now, now), np.vecdot(before, before)), 1e-12)
    variance = np.maximum(now**2 @ (before**2).T, scale / max(len(later), 1))
    return Correlations(products / np.sqrt(scale), products / np.sqrt(variance))


def innovations(values: Values, pasts: list[Values]) -> Values:
    """Each column less its regression on its own past values. Nothing may be NaN."""
    if not pasts:
        return values
    own = np.stack(pasts, axis=1)
    weights = np.linalg.solve(own @ own.mT + 1e-9 * np.eye(len(pasts)), own @ values[:, :, None])
    return values - (weights * own).sum(axis=1)


def jaggedness(means: Values) -> Values:
    """Von Neumann's ratio, halved: near 1 for values in no order, and near 0 for a smooth curve."""
    return np.mean(np.diff(means) ** 2, axis=-1) / np.maximum(2 * means.var(axis=-1), 1e-12)
