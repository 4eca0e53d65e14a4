"""Telling rows that were sorted from rows that depend on their neighbours.

Independent rows that are sorted by a column look autocorrelated in it, and in all that is linked to it. Given that
column they do not.
"""

import numpy as np
from numpy.typing import NDArray

from fdrcore.data.dataset import Dataset
from fdrcore.data.rows.adjustment import with_adjusted
from fdrcore.data.rows.dependence import (
    FAIR_Z,
    SCREEN_LAGS,
    Positions,
    Values,
    autocorrelation,
    critical_z,
    likeness_in_blocks,
    means_by,
    sampled_variables,
    standardised,
    sums_by,
    values_of,
)
from fdrcore.data.rows.nuisance import Nuisance
from fdrcore.data.rows.time.drift import MAX_DEGREE, ROWS_FOR_A_TERM, trend_terms

LONG_RUN = 4  # rows, on average. A key with shorter runs is fitted by lines, and no later key can matter
LINE_ROWS = 40  # that share one of those lines
LEAST_AUTOCORRELATION = 0.1  # less may be left by the lines' misfit
WANDERING = 0.8  # an autocorrelation
FEWEST_DRIFTING = 4  # columns
STRONG = 0.45  # an autocorrelation
FEWEST_CATEGORICAL = 6  # columns, for a table of labels to show its dependence in them
MOST_RESTARTS = 0.2  # of a key's steps
FEWEST_STEPS = 30  # of a key that restarts
GLANCE = 256  # rows


def sort_keys(data: Dataset, rows: Positions, runs: Positions) -> tuple[list[int], Positions, Values | None]:
    """The variables that these rows are sorted by within `runs`, the runs of equal keys, and a last key without any."""
    keys: list[int] = []
    free = list(range(len(data.names)))
    while True:
        glance = values_of(data, free, rows[:GLANCE])
        likely = [free[place] for place in np.flatnonzero(_in_order(glance, runs[:GLANCE], ~data.is_numeric[free]))]
        values = values_of(data, likely, rows)
        ordered = _in_order(values, runs, ~data.is_numeric[likely])
        changes = _changes(values) | (np.diff(runs) != 0)
        counts = changes.sum(axis=1)
        found = [place for place in np.argsort(counts, kind="stable") if ordered[place]]
        fixed = [likely[place] for place in found if counts[place] == np.count_nonzero(np.diff(runs))]
        keys += fixed
        if len(found) == len(fixed):
            return _with_restarting_key(data, rows, keys, runs)
        best = found[len(fixed)]
        keys.append(likely[best])
        if LONG_RUN * counts[best] > len(rows):
            return [*keys, *(likely[place] for place in found[len(fixed) + 1 :])], runs, values[best]
        runs = np.append(0, np.cumsum(changes[best]))
        free = [variable for variable in free if variable not in keys]


def _with_restarting_key(
    data: Dataset, rows: Positions, keys: list[int], runs: Positions
) -> tuple[list[int], Positions, Values | None]:
    """Several sorted tables, one after another, have a key that turns back only now and then."""
    ordered = [each for each in sampled_variables(data) if each not in keys and data.kinds[each] != "categorical"]
    values = values_of(data, ordered, rows)
    steps = np.diff(values) * (np.diff(runs) == 0)
    rises, falls = (steps > 0).sum(axis=1), (steps < 0).sum(axis=1)
    restarts = np.minimum(rises, falls) / np.maximum(rises + falls, 1) + (rises + falls < FEWEST_STEPS)
    if not ordered or restarts.min() > MOST_RESTARTS:
        return keys, runs, None
    best = int(restarts.argmin())
    turns = steps[best] * (rises[best] - falls[best]) < 0
    return [*keys, ordered[best]], np.append(0, np.cumsum(turns | (np.diff(runs) != 0))), values[best]


def depends_beyond_keys(values: Values, categorical: NDArray[np.bool_], runs: Positions, key: Values | None) -> bool:
    """Whether half of the columns follow their neighbours, or a few do strongly, given the keys of the sort.

    A table may also be only roughly in order of a column. So the column that follows the order most is a key too,
    and so are labels that come in a pattern, as the factors of an experiment do.
    """
    whole = np.vecdot(values, values)
    if key is not None:
        values, key = _given(values, key), standardised(key[None])[0]
        starts = np.flatnonzero(np.diff(runs, prepend=-1))
        runs = np.cumsum((np.arange(len(runs)) - np.repeat(starts, np.diff(starts, append=len(runs)))) % LINE_ROWS == 0)
    runs = np.unique(runs, return_inverse=True)[1]
    residuals = _less_means(values, runs)
    if key is not None:
        key = _less_means(key[None], runs)[0]
        residuals -= (sums_by(runs, residuals * key) / np.maximum(np.bincount(runs, key**2), 1e-12))[:, runs] * key
    kept = np.vecdot(residuals, residuals) > 1e-3 * whole
    residuals = residuals[kept]
    categorical = categorical[kept]
    if np.count_nonzero(~categorical) >= 2 or len(categorical) < FEWEST_CATEGORICAL:
        patterned = categorical & (np.abs(autocorrelation(residuals)[0]) > STRONG)
        for place in np.flatnonzero(patterned):
            residuals = _given(residuals, values[kept][place])
        residuals, categorical = residuals[~patterned], categorical[~patterned]
    if (
        key is None
        and not runs.max()
        and (_wander_apart(residuals[~categorical]) or _linked_by_trend(residuals[~categorical]))
    ):
        return True
    if key is None and len(residuals) > 1:
        first = int(np.abs(autocorrelation(residuals)[0]).argmax())
        residuals = _given(np.delete(residuals, first, 0), residuals[first])
    if not len(residuals):
        return False
    r, z = autocorrelation(residuals)
    if key is None:  # lines leave neighbours correlated at longer lags
        for lag in range(2, SCREEN_LAGS + 1):
            later_r, later_z = np.abs(autocorrelation(residuals, lag))
            r, z = np.where(later_r > np.maximum(r, STRONG), (later_r, later_z), (r, z))
    shown = (r > LEAST_AUTOCORRELATION) & (z > FAIR_Z)
    if key is None:
        shown |= likeness_in_blocks(residuals) > LEAST_AUTOCORRELATION / 2
    strong = np.count_nonzero((r > STRONG) & (z > critical_z(len(z))))
    if key is None and runs.max() > 0:  # a table that was sorted once may well be in some further order
        return bool(strong > len(z) / 2)
    return bool(shown.mean() > 0.5 or strong >= max(2, len(z) / 5))


def _wander_apart(values: Values) -> bool:
    """Whether one measurement wanders, and another still does given that one."""
    if len(values) < 2:
        return False
    r = autocorrelation(values)[0]
    first = int(r.argmax())
    left_r, left_z = autocorrelation(_given(np.delete(values, first, 0), values[first]))
    return bool(r[first] > WANDERING and ((left_r > WANDERING) & (left_z > critical_z(len(r)))).any())


def _linked_by_trend(values: Values) -> bool:
    """Whether a curve in the rows' order, which no one column stands for, makes most of the columns' correlations."""
    if len(values) < FEWEST_DRIFTING:
        return False
    values, rows = standardised(values), values.shape[1]
    terms = standardised(trend_terms(np.arange(rows, dtype=float), min(max(rows // ROWS_FOR_A_TERM, 1), MAX_DEGREE)))
    curve = standardised(np.linalg.svd(values @ terms.T, full_matrices=False).Vh[:1] @ terms)[0]  # that explains most
    r, shared = values @ curve / rows, values @ values.T / rows
    first, apart = int(np.abs(r).argmax()), ~np.eye(len(r), dtype=bool)
    beyond = np.abs(r - r[first] * shared[first]) * np.sqrt(rows / max(1 - r[first] ** 2, 1e-9)) > FAIR_Z
    explained = np.sum((shared - np.outer(r, r))[apart] ** 2) - apart.sum() / rows < np.sum(shared[apart] ** 2) / 4
    return bool(explained and np.count_nonzero(beyond) >= FEWEST_DRIFTING - 1)


def _given(values: Values, key: Values) -> Values:
    curve = with_adjusted(Nuisance.empty(len(key)), np.nan_to_num(key), continuous=True)
    known = values != 0
    return curve.residuals(values) * known


def _less_means(values: Values, runs: Positions) -> Values:
    present = values != 0
    means = means_by(runs, values, present)
    return (values - means[:, runs]) * present


def _changes(values: Values) -> NDArray[np.bool_]:
    gaps = np.isnan(values)
    return (values[:, 1:] != values[:, :-1]) & ~(gaps[:, 1:] & gaps[:, :-1])


def _in_order(values: Values, runs: Positions, categorical: NDArray[np.bool_]) -> NDArray[np.bool_]:
    """Within each run a number never turns back, and a label, whose order may be any, never returns."""
    inside = np.diff(runs) == 0
    steps = np.diff(values)[:, inside]
    ordered = np.minimum((steps > 0).sum(axis=1), (steps < 0).sum(axis=1)) == 0
    starts = np.insert(_changes(values) | ~inside, 0, True, axis=1)
    for place in np.flatnonzero(categorical & ~ordered):
        cells = (runs * 256 + np.nan_to_num(values[place], nan=255))[starts[place]]
        ordered[place] = len(np.unique(cells)) == len(cells)
    return ordered
