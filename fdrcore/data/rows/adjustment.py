"""The design that stands for the columns that a user adjusts for."""

import numpy as np
import pandas as pd

from fdrcore.data.dataset import MISSING, Dataset
from fdrcore.data.rows.dependence import Values, standardised
from fdrcore.data.rows.nuisance import Nuisance
from fdrcore.data.rows.transforms import normal_scores

MAX_KNOTS = 8
ROWS_FOR_A_KNOT = 50


def adjusted_values(data: Dataset, name: object, column: pd.Series) -> tuple[Values, bool]:
    """A column's values with NaN for a gap, and whether they are continuous."""
    if name in data.names:
        variable = data.names.index(name)
        values = data.column(variable)
        return (values, True) if data.is_numeric[variable] else (np.where(values == MISSING, np.nan, values), False)  # type: ignore[return-value]
    places, labels = pd.factorize(column if column.dtype.kind in "iufM" else column.astype("string"), sort=True)
    return np.where(places < 0, np.nan, places), 2 * len(labels) > len(places)


def with_adjusted(nuisance: Nuisance, values: Values, continuous: bool) -> Nuisance:
    """A mean for each label. For a number: a line in it, and a broken line in its normal score."""
    if not continuous:
        return nuisance.with_factor(values.astype(np.int64))
    scores = normal_scores(values[None])[0]
    knots = min(len(values) // ROWS_FOR_A_KNOT, int(len(values) ** (1 / 3)), MAX_KNOTS)
    hinges = np.maximum(scores - np.linspace(-2, 2, knots + 2)[1:-1, None], 0.0)
    return nuisance.with_covariates(np.vstack([standardised(values[None]), scores, hinges]))
