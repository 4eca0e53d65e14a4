"""A plain table that stands for one level of a table of dependent rows."""

from collections.abc import Hashable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from fdrcore.data.dataset import Dataset
from fdrcore.search.rows.scope import Scope

WITHIN, BETWEEN = "within", "between"


class Inner(NamedTuple):
    data: Dataset
    columns: NDArray[np.int64]  # each variable's position in the user's Dataset
    lags: NDArray[np.int64]  # by how many steps each variable is shifted
    level: str  # empty without groups
    rows: NDArray[np.intp]  # for each row, one of the user's that it came from
    ruled_out: int = 0  # pairs that the data, and not the user, have ruled out: they were hypotheses too
    scope: Scope = Scope()


def lagged_name(name: Hashable, lag: int) -> str:
    return f"{name} (t−{lag})"
