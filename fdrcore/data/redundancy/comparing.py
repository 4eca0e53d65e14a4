"""What the searches for redundant columns share."""

import numpy as np
from numpy.typing import NDArray

from fdrcore.data.dataset import Dataset

COVER = 0.8  # of a column's rows


def least_evidence(data: Dataset) -> float:
    """The log odds against chance that a relation needs, for one false find in 20,000 tables."""
    return float(2 * np.log(len(data.names)) + 10)


def count_gaps(data: Dataset) -> NDArray[np.int64]:
    gaps = np.zeros(len(data.names), np.int64)
    for variable in np.flatnonzero(data.incomplete).tolist():
        gaps[variable] = np.count_nonzero(~data.present(variable))
    return gaps


def covers(data: Dataset, source: int, column: int) -> bool:
    """Whether the source has a value in most rows where the column has, so that it can stand for the column."""
    present = data.present(column)
    return bool(np.count_nonzero(present & data.present(source)) >= COVER * np.count_nonzero(present))
