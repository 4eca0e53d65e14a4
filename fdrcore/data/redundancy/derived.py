"""Columns that repeat another, or follow exactly from one.

Given such a column, its source can look independent of everything, so the search has to know of them.
"""

import numpy as np
from numpy.typing import NDArray

from fdrcore.data.dataset import MISSING, Dataset, Derived
from fdrcore.data.redundancy.sums import find_sums
from fdrcore.kernels.functions import next_source

GLANCE = 96  # rows
COVER = 0.8  # the source has a value in at least this share of the rows where the derived column has


def find_derived(data: Dataset) -> tuple[Derived, ...]:
    """The result does not depend on the order of the columns."""
    keys = [(len(text), text) for text in map(str, data.names)]  # a copy's name extends the original's
    order = sorted(range(len(keys)), key=keys.__getitem__)
    sources = _find_functions(data, order)
    sources |= find_sums(data, [variable for variable in order if variable not in sources])
    numbers = [variable for variable in order if variable not in sources and data.kinds[variable] != "categorical"]
    sources |= find_sums(data, numbers, logs=True)

    def roots(variable: int) -> set[int]:
        return {root for source in sources[variable] for root in roots(source)} if variable in sources else {variable}

    found = {column: tuple(sorted(roots(column), key=keys.__getitem__)) for column in sorted(sources)}
    return tuple(
        Derived(column, own, len(own) == 1 and _are_twins(data, column, own[0])) for column, own in found.items()
    )


def _find_functions(data: Dataset, by_name: list[int]) -> dict[int, tuple[int, ...]]:
    """Of two twins, the source is a number rather than a label, then the one with fewer gaps, then the shorter name."""
    gaps = np.zeros(len(by_name), np.int64)
    for variable in np.flatnonzero(data.incomplete).tolist():
        gaps[variable] = np.count_nonzero(~data.present(variable))
    order = np.array(by_name)[np.lexsort((gaps[by_name], ~data.is_numeric[by_name]))]

    rows = np.linspace(0, data.n_rows - 1, min(GLANCE, data.n_rows)).astype(np.intp)
    glance = np.empty((len(order), len(rows)))
    glance[data.is_numeric] = data.numbers[:, rows]
    glance[~data.is_numeric] = np.where(data.codes[:, rows] == MISSING, np.nan, data.codes[:, rows])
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

    evidence = 2 * np.log(len(order)) + 10  # one false find in 20,000 tables
    taken, found = np.zeros((2, len(order)), bool)
    scratch = np.empty((2, len(order)), np.int32), np.empty((2, MISSING + 1), np.int64)
    sources: dict[int, tuple[int, ...]] = {}
    place = -1
    while (place := next_source(*fixed, taken, place + 1, evidence, *scratch, found)) >= 0:
        source, ranked = int(order[place]), None
        for other in np.flatnonzero(found).tolist():
            column = int(order[other])
            if data.is_numeric[source] or data.is_numeric[column]:
                ranked = _ranked_rows(data, source) if ranked is None else ranked
                if not _follows(data, source, column, ranked, evidence):
                    continue
            if gaps[source]:
                present = data.present(column)
                if np.count_nonzero(present & data.present(source)) < COVER * np.count_nonzero(present):
                    continue
            taken[other], sources[column] = True, (source,)
    return sources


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


def _are_twins(data: Dataset, column: int, source: int) -> bool:
    """Of a column that follows from its source: whether it is about as fine. Rounding may merge a few values."""
    rows = data.present(column) & data.present(source)
    own, finest = (len(np.unique(data.column(variable)[rows])) for variable in (column, source))
    return own >= (0.9 * finest if data.is_numeric[column] else finest)
