"""A network's parameters from data, given its graph."""

from collections.abc import Sequence
from math import prod

import numpy as np
from numpy.typing import NDArray

from fdrcore.data import normal_scores as scores
from fdrcore.data.dataset import Dataset
from fdrcore.errors import InputError
from fdrcore.limits import MAX_PARAMETERS
from fdrcore.networks.network import Network
from fdrcore.networks.nodes import Column, Cuts, Linear, Node, Table, numeric_parents, strata_of

ROWS_PER_STRATUM = 25  # aimed at when a numeric parent is cut into intervals
MOST_INTERVALS = 8


def fit_network(data: Dataset, parents: Sequence[Sequence[int]], *, normal_scores: bool = False) -> Network:
    """Fit each variable to the rows that are complete for it and its parents, given as positions.

    Samples from the result have the data's share of missing values. With `normal_scores`, numbers are replaced
    by the normal quantiles of their ranks first, which is the scale that the calibrated test works on.
    """
    variables = range(len(data.names))
    columns = [data.column(variable) for variable in variables]
    present = [data.present(variable) for variable in variables]
    if normal_scores:
        for variable in np.flatnonzero(data.is_numeric):
            columns[variable] = scores.normal_scores(columns[variable])

    def fit(child: int) -> Node:
        family = [*parents[child], child]
        rows = np.logical_and.reduce([present[member] for member in family])
        *given, values = (columns[member] if rows.all() else columns[member][rows] for member in family)
        levels = [len(data.labels[parent]) for parent in parents[child]]
        own = columns[child][present[child]]
        if prod(count or 2 for count in levels) * max(len(data.labels[child]), 1) > MAX_PARAMETERS:
            raise InputError(f"{data.names[child]!r} has too many parents to fit. Give it fewer.")
        if data.is_numeric[child]:
            return _fit_line(values, given, levels, own)
        cuts = _cuts(given, levels, len(values))
        probabilities = _fit_table(values, given, levels, cuts, np.bincount(own, minlength=len(data.labels[child])))
        return Table(data.labels[child], probabilities, cuts, ordered=data.kinds[child] == "ordinal")

    missing = tuple(1 - float(rows.mean()) for rows in present)
    return Network(data.names, tuple(map(tuple, parents)), tuple(map(fit, variables)), missing)


def _cuts(given: Sequence[Column], levels: Sequence[int], rows: int) -> Cuts:
    numbers = numeric_parents(given, levels)
    if not numbers or not rows:
        return ((),) * len(numbers)
    room = rows / ROWS_PER_STRATUM / prod(filter(None, levels))
    intervals = int(np.clip(room ** (1 / len(numbers)), 2, MOST_INTERVALS))
    shares = np.arange(1, intervals) / intervals
    return tuple(tuple(np.unique(np.quantile(values, shares)).tolist()) for values in numbers)


def _fit_table(
    values: Column, given: Sequence[Column], levels: Sequence[int], cuts: Cuts, marginal: NDArray[np.intp]
) -> NDArray[np.float64]:
    """Frequencies, with one imagined row spread over the table so that an unseen stratum follows the marginal."""
    strata = prod(filter(None, levels)) * prod(len(points) + 1 for points in cuts)
    cells = strata_of(given, levels, len(values), cuts) * len(marginal) + values
    counts = np.bincount(cells, minlength=strata * len(marginal)).reshape(strata, -1)
    weights = counts + marginal / marginal.sum() / strata
    return weights / weights.sum(axis=1, keepdims=True)


def _fit_line(values: Column, given: Sequence[Column], levels: Sequence[int], own: Column) -> Linear:
    """Least squares with an intercept for each stratum. The strata share their slopes and their noise."""
    count, strata = prod(filter(None, levels)), strata_of(given, levels, len(values))
    table = np.array([*numeric_parents(given, levels), values], dtype=np.float64)
    sizes = np.bincount(strata, minlength=count)
    freedom = len(values) - np.count_nonzero(sizes) - (len(table) - 1)
    if freedom < 1:
        return Linear(np.full(count, own.mean()), np.zeros((count, len(table) - 1)), np.full(count, own.std()))
    sums = np.array([np.bincount(strata, row, count) for row in table])
    means = np.where(sizes, sums / np.maximum(sizes, 1), table.mean(axis=1, keepdims=True))
    table -= means[:, strata]
    scales = np.maximum(np.abs(table[:-1]).max(axis=1), np.finfo(float).tiny)  # parents may differ vastly in units
    slopes = np.linalg.lstsq(table[:-1].T / scales, table[-1])[0] / scales
    deviation = np.sqrt(np.sum((table[-1] - slopes @ table[:-1]) ** 2) / freedom)
    return Linear(means[-1] - slopes @ means[:-1], np.tile(slopes, (count, 1)), np.full(count, deviation))
