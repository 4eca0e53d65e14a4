"""Telling rows that were sorted from rows that depend on their neighbours.

Independent rows that are sorted by a column look autocorrelated in it, and in all that is linked to it. Given that
column they do not.
"""

import numpy as np
from numpy.typing import NDArray

from fdrcore.data.dataset import Dataset
from fdrcore.data.rows.dependence import (
    Positions,
    Values,
    autocorrelation,
    critical_z,
    standardised,
    sums_by,
    values_of,
)

LONG_RUN = 4  # rows, on average. A key with shorter runs is fitted by lines, and no later key can matter
LINE_ROWS = 40
LEAST_AUTOCORRELATION = 0.1  # less may be left by the lines' misfit
GLANCE = 256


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
            return keys, runs, None
        best = found[len(fixed)]
        keys.append(likely[best])
        if LONG_RUN * counts[best] > len(rows):
            return [*keys, *(likely[place] for place in found[len(fixed) + 1 :])], runs, values[best]
        runs = np.append(0, np.cumsum(changes[best]))
        free = [variable for variable in free if variable not in keys]


def depends_beyond_keys(values: Values, runs: Positions, key: Values | None) -> bool:
    """Whether a third of the columns, and at least two, follow their neighbours given the keys of the sort."""
    if key is not None:
        key = standardised(key[None])[0]
        starts = np.flatnonzero(np.diff(runs, prepend=-1))
        runs = np.cumsum((np.arange(len(runs)) - np.repeat(starts, np.diff(starts, append=len(runs)))) % LINE_ROWS == 0)
    runs = np.unique(runs, return_inverse=True)[1]
    residuals = _less_means(values, runs)
    if key is not None:
        key = _less_means(key[None], runs)[0]
        residuals -= (sums_by(runs, residuals * key) / np.maximum(np.bincount(runs, key**2), 1e-12))[:, runs] * key
    residuals = residuals[np.vecdot(residuals, residuals) > 1e-3 * np.vecdot(values, values)]
    r, z = autocorrelation(residuals)
    shown = np.count_nonzero((r > LEAST_AUTOCORRELATION) & (z > critical_z(len(z))))
    return shown >= max(2, len(z) / 3)


def _less_means(values: Values, runs: Positions) -> Values:
    present = values != 0
    means = sums_by(runs, values) / np.maximum(sums_by(runs, present.astype(float)), 1)
    return (values - means[:, runs]) * present


def _changes(values: Values) -> NDArray[np.bool_]:
    gaps = np.isnan(values)
    return (values[:, 1:] != values[:, :-1]) & ~(gaps[:, 1:] & gaps[:, :-1])


def _in_order(values: Values, runs: Positions, labelled: NDArray[np.bool_]) -> NDArray[np.bool_]:
    """Within each run a number never turns back, and a label, whose order may be any, never returns."""
    inside = np.diff(runs) == 0
    steps = np.diff(values)[:, inside]
    ordered = ~(steps > 0).any(axis=1) | ~(steps < 0).any(axis=1)
    starts = np.insert(_changes(values) | ~inside, 0, True, axis=1)
    for place in np.flatnonzero(labelled & ~ordered):
        cells = (runs * 256 + np.nan_to_num(values[place], nan=255))[starts[place]]
        ordered[place] = len(np.unique(cells)) == len(cells)
    return ordered
