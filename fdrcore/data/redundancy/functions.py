"""Columns that are a function of one other column: a copy, a monotone transformation, a recoding or a grouping."""

import numpy as np
from numpy.typing import NDArray

from fdrcore.data.dataset import MISSING, Dataset
from fdrcore.data.redundancy.comparing import count_gaps, covers, least_evidence
from fdrcore.data.rows.dependence import values_of
from fdrcore.kernels.functions import next_source

GLANCE = 96  # rows
DIGIT_ROWS, MOST_DIGITS = 12, 6


def find_functions(data: Dataset) -> dict[int, int]:
    """Each such column with its source, which may itself be a function of another.

    Sources are tried in order: continuous, ordinal and categorical, then by fewer gaps, then by fewer ties, then
    by fewer digits, since a logarithm or a square has more than its source. Only columns that are equal in all of
    these, as exact copies are, fall back on their place in the table.
    """
    glance = values_of(data, rows=np.linspace(0, data.n_rows - 1, min(GLANCE, data.n_rows)).astype(np.intp))
    gaps, ascending = count_gaps(data), np.sort(glance, axis=1)
    ties = np.count_nonzero(ascending[:, 1:] == ascending[:, :-1], axis=1)
    order = np.lexsort(
        (_digits(glance) * data.is_numeric, ties, gaps, np.array(data.kinds) == "categorical", ~data.is_numeric)
    )
    glance = glance[order]
    # Single precision is quicker, and still tells large numbers apart once they are shifted.
    shifted = np.clip(glance - np.fmin.reduce(glance, axis=1, keepdims=True), None, 1e38)
    levels = np.array([len(data.labels[variable]) for variable in order.tolist()], np.int32)
    fixed = (
        np.ascontiguousarray(shifted.T, np.float32),
        np.argsort(glance, axis=1),
        levels,
        data.codes,
        data.slots[order],
    )

    evidence = least_evidence(data)
    taken, found = np.zeros((2, len(order)), bool)
    scratch = np.empty((2, len(order)), np.int32), np.empty((2, MISSING + 1), np.int64)
    sources: dict[int, int] = {}
    place = -1
    while (place := next_source(*fixed, taken, place + 1, evidence, *scratch, found)) >= 0:
        source, ranked = int(order[place]), None
        for other in np.flatnonzero(found).tolist():
            column = int(order[other])
            if data.is_numeric[source] or data.is_numeric[column]:
                ranked = _ranked_rows(data, source) if ranked is None else ranked
                if not _follows(data, source, column, ranked, evidence):
                    continue
            if not gaps[source] or covers(data, source, column):
                taken[other], sources[column] = True, source
    return sources


def _digits(glance: NDArray[np.float64]) -> NDArray[np.float64]:
    """How many digits each column needs, up to those of single precision."""
    values = np.nan_to_num(np.clip(np.abs(glance[:, :DIGIT_ROWS]), 0, 1e30))
    scaled = values[:, :, None] * 10.0 ** np.arange(MOST_DIGITS)
    whole = (np.abs(scaled - np.rint(scaled)) <= 2e-7 * scaled).all(axis=1)
    digits = np.log10(1 + values.max(axis=1) * 10.0 ** whole.argmax(axis=1))
    return np.where(whole.any(axis=1), np.minimum(digits, MOST_DIGITS), MOST_DIGITS)


def _ranked_rows(data: Dataset, variable: int) -> NDArray[np.intp]:
    return np.argsort(data.column(variable))[: np.count_nonzero(data.present(variable))]


def _follows(data: Dataset, source: int, column: int, ranked: NDArray[np.intp], evidence: float) -> bool:
    """Whether a column is a monotone function of a number, bins of a number, or a number for each label."""
    rows = ranked[data.present(column)[ranked]]
    inputs, outputs = data.column(source)[rows], data.column(column)[rows]
    ties, moves = inputs[1:] == inputs[:-1], outputs[1:] != outputs[:-1]
    steps = int(np.count_nonzero(moves))
    if not steps or (ties & moves).any():
        return False
    if data.is_numeric[source]:
        if data.is_numeric[column]:
            if 0 < np.count_nonzero(outputs[1:] > outputs[:-1]) < steps:
                return False
        elif steps >= len(data.labels[column]):
            return False
    counts = np.unique(outputs if data.is_numeric[source] else outputs[1:][ties], return_counts=True)[1]
    if data.is_numeric[source] and not data.is_numeric[column] and steps >= len(counts):
        return False
    # The log of the number of ways to arrange these values, less the few ways that would have passed.
    surprise = (
        np.log(np.arange(1, counts.sum() + 1)).sum() - np.cumsum(np.log(np.arange(1, len(rows) + 1)))[counts - 1].sum()
    )
    return bool(surprise - (1 if data.is_numeric[column] else steps * np.log(steps + 1)) > evidence)


def are_twins(data: Dataset, column: int, source: int) -> bool:
    """Of a column that follows from its source: whether it is about as fine. Rounding may merge a few values."""
    rows = data.present(column) & data.present(source)
    own, finest = (len(np.unique(data.column(variable)[rows])) for variable in (column, source))
    return own >= (0.9 * finest if data.is_numeric[[column, source]].any() else finest)
