"""Telling whole numbers that are mere codes from scales and counts, by how the other columns follow them.

Along a scale, the mean of any column that depends on it follows a smooth curve. Along codes it jumps about, and a
curve with few coefficients leaves as large a share of its variation as of its degrees of freedom.
"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from fdrcore.data.column_types.columns import Variable
from fdrcore.data.dataset import MISSING

ROWS = 4000
MOST_SAMPLED = 200  # variables
LEAST_SHARE = 0.03  # of the rows: a rarer label gets no indicator
JAGGED = 0.5  # of the share that codes would leave
NEARLY_STRAIGHT = 0.06  # the share that three values may leave: a sixth of all codes pass by chance
MOST_COEFFICIENTS = 12


def find_codes(variables: Sequence[Variable]) -> list[int]:
    """The positions of the variables that may be unordered, and whose order the first variables contradict."""
    candidates = [place for place, variable in enumerate(variables) if variable.may_be_unordered]
    if not candidates:
        return []
    rows = len(variables[0].values)
    # Evenly spaced rows could keep step with a cycle in the table.
    sample = np.sort(np.random.default_rng(0).choice(rows, ROWS, replace=False)) if rows > ROWS else np.arange(rows)
    blocks = [_features(variable, sample) for variable in variables[:MOST_SAMPLED]]
    owners = np.repeat(np.arange(len(blocks)), [len(block) for block in blocks])
    features = np.ascontiguousarray(np.concatenate(blocks).T)
    return [place for place in candidates if _is_jagged(_values(variables[place], sample), features, owners != place)]


def _values(variable: Variable, sample: NDArray[np.intp]) -> NDArray[np.float64]:
    values = variable.values[sample]
    return values if variable.kind == "numeric" else np.where(values == MISSING, np.nan, values)


def _features(variable: Variable, sample: NDArray[np.intp]) -> NDArray[np.float32]:
    """Standardised ranks, or an indicator for each label. Gaps are 0."""
    values = _values(variable, sample)
    present = ~np.isnan(values)
    _, places, counts = np.unique(values[present], return_inverse=True, return_counts=True)
    if variable.kind == "categorical":
        common = np.flatnonzero(np.minimum(counts, counts.sum() - counts) >= max(LEAST_SHARE * len(values), 5))
        scores = (places == common[: 1 if len(counts) == 2 else None, None]).astype(np.float32)
    else:
        scores = (np.cumsum(counts) - counts / 2)[places][None].astype(np.float32)
    features = np.zeros((len(scores), len(values)), np.float32)
    if len(counts) > 1:
        features[:, present] = scores - scores.mean(axis=1, keepdims=True)
        features /= features.std(axis=1, keepdims=True)
    return features


def _is_jagged(values: NDArray[np.float64], features: NDArray[np.float32], others: NDArray[np.bool_]) -> bool:
    levels = np.unique(values[~np.isnan(values)])
    if len(levels) < 3:
        return False
    members = (values == levels[:, None]).astype(np.float32)
    counts, freedom = members.sum(axis=1, dtype=np.float64), len(levels) - 1
    means = (members @ features)[:, others] / counts[:, None]
    # Each sum of squares below is a chi-square of `freedom` degrees by chance alone, and is taken less that.
    between = counts @ (means - counts @ means / counts.sum()) ** 2 - freedom
    dependent = between > 5 * np.sqrt(2 * freedom) + 10
    degree = 1 if len(levels) < 5 else int(np.clip(len(levels) // 3, 2, MOST_COEFFICIENTS))
    roots = np.sqrt(counts)[:, None]
    position = np.linspace(-1, 1, len(levels))
    if degree > 1:  # halfway to the ranks, so that a long thin tail does not take all the coefficients
        position = (position + (2 * np.cumsum(counts) - counts) / counts.sum() - 1) / 2
    smooth = np.linalg.qr(roots * np.polynomial.legendre.legvander(position, degree)).Q
    profiles, spare = roots * means[:, dependent], freedom - degree
    rough = np.sum((profiles - smooth @ (smooth.T @ profiles)) ** 2) - spare * dependent.sum()
    if len(levels) == 3:
        # So few values gain little from an order, and are as often codes. Theirs must be shown.
        return bool(rough >= NEARLY_STRAIGHT * between[dependent].sum())
    chance = 2 * np.sqrt(2 * spare * dependent.sum())
    return bool(rough - chance > JAGGED * spare / freedom * between[dependent].sum())
