"""The design that stands for the columns that a user adjusts for."""

from collections.abc import Hashable

import numpy as np
import pandas as pd

from fdrcore.data.column_types import roles
from fdrcore.data.dataset import Dataset
from fdrcore.data.rows.dependence import Values, standardised, values_of
from fdrcore.data.rows.nuisance import Nuisance
from fdrcore.data.rows.time.clocks import read_clock
from fdrcore.data.rows.transforms import normal_scores
from fdrcore.errors import InputError

MAX_KNOTS = 8
ROWS_FOR_A_KNOT = 50


def adjusted_values(data: Dataset, name: Hashable, column: pd.Series) -> tuple[Values, bool]:
    """A column's values with NaN for a gap, and whether they are continuous."""
    if name in data.names:
        variable = data.names.index(name)
        (values,) = values_of(data, [variable])
        return values, bool(data.is_numeric[variable]) and not _numbers_groups(name, values)
    places, labels = pd.factorize(column if column.dtype.kind in "iufM" else column.astype("string"), sort=True)
    # Of the columns that are no variable, only times and running numbers have an order.
    if 2 * len(labels) > len(places) and (clock := read_clock(name, column)):
        repeats = len(labels) < np.count_nonzero(places >= 0)
        if clock.dated or roles.names_a_time(name) or (column.dtype.kind in "iuf" and not repeats):
            return clock.times, True
        if not repeats:
            raise InputError(f"{name!r} never repeats, so adjusting for it would leave nothing. Choose another column.")
    return np.where(places < 0, np.nan, places), False


def _numbers_groups(name: Hashable, values: Values) -> bool:
    """As whole numbers that repeat under the name "family" or "site" do."""
    if not roles.names_groups(name):
        return False
    known = values[~np.isnan(values)]
    return bool((known == np.floor(known)).all()) and len(np.unique(known)) < len(known)


def with_adjusted(nuisance: Nuisance, values: Values, continuous: bool) -> Nuisance:
    """A mean for each label. For a continuous column: a line in it, and a broken line in its normal score."""
    if not continuous:
        return nuisance.with_factor(values.astype(np.int64))
    scores = normal_scores(values[None])[0]
    knots = min(len(values) // ROWS_FOR_A_KNOT, int(len(values) ** (1 / 3)), MAX_KNOTS)
    hinges = np.maximum(scores - np.linspace(-2, 2, knots + 2)[1:-1, None], 0.0)
    return nuisance.with_covariates(np.vstack([standardised(values[None]), scores, hinges]))
