"""The order in which kernels see the variables. The order of the table's columns plays no part in it."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from fdrcore.data.dataset import MISSING, Dataset
from fdrcore.search.links import rounded


def by_name(data: Dataset) -> NDArray[np.int64]:
    """For a search in which the order only breaks exact ties."""
    keys = [str(name) for name in data.names]
    return np.array(sorted(range(len(keys)), key=keys.__getitem__))


def by_content(data: Dataset) -> NDArray[np.int64]:
    """For a search that draws random numbers, which must meet the same variables whatever they are called.

    A variable's key is how much its unusual values coincide with those of the others. That does not change with the
    order of the rows, the names of the levels, or a rising transformation.
    """
    named = by_name(data)
    unusual = np.array([_unusualness(data, variable) for variable in named.tolist()], np.float32)
    totals = unusual.sum(axis=0, dtype=np.float64)
    return named[np.argsort(rounded(np.array([row @ totals for row in unusual])), kind="stable")]


def _unusualness(data: Dataset, variable: int) -> NDArray[np.floating]:
    """The rarity of each row's level, or its squared distance in rank from the median. 0 where it is missing."""
    values: NDArray[Any] = data.column(variable)
    if not data.is_numeric[variable]:
        rarity = 1 - np.bincount(values, minlength=MISSING + 1) / len(values)
        rarity[MISSING] = 0
        return rarity.astype(np.float32).take(values)
    _, places, counts = np.unique(values, return_inverse=True, return_counts=True)
    return ((np.cumsum(counts) - counts / 2) / len(values) - 0.5)[places] ** 2 * ~np.isnan(values)
