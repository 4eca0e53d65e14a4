"""How much of time to allow for: only what the data show."""

from typing import NamedTuple

import numpy as np

from fdrcore.data.dataset import Dataset
from fdrcore.data.rows.dependence import (
    Positions,
    Values,
    critical_z,
    in_two_columns,
    lagged_correlations,
    standardised,
    values_of,
    witnesses,
)
from fdrcore.data.rows.nuisance import Nuisance
from fdrcore.data.rows.scales import on_additive_scale
from fdrcore.data.rows.time import drift
from fdrcore.data.rows.time.clocks import Clock
from fdrcore.data.rows.time.drift import Sequence
from fdrcore.errors import InputError
from fdrcore.limits import MIN_ROWS

WITNESSES, FEWEST_WITNESSES, MOST_CELLS = 32, 8, 400_000
ROWS_IN_A_PERIOD = 4  # with fewer, a mean for each period costs too many degrees of freedom
EVEN_ENOUGH = 0.6  # the share of rows whose past must be known, for lagged links to be sought
SHORTEST_SERIES = 4  # rows with a past, for each group
LONG_SERIES = 15  # rows for each lag
MOST_COLUMNS = 1000  # with their lagged copies, unless the user sets the lags
STRETCHES = (32, 16, 8, 4, 2)  # rows


class Timing(NamedTuple):
    nuisance: Nuisance
    sequence: Sequence
    lags: int
    allowances: list[str]  # in words


def allow_for_time(
    data: Dataset, clock: Clock, groups: Positions | None, nuisance: Nuisance, lags: int | None
) -> Timing:
    """`nuisance` holds the adjusted columns. `lags` is the user's choice."""
    sequence = Sequence(groups, clock.steps(groups))
    periods = np.unique(clock.times, return_inverse=True)[1]
    tied = not clock.tells_rows_apart(groups)
    allowances = []

    def with_groups(design: Nuisance) -> Nuisance:
        return design if groups is None else design.with_factor(groups)

    def residuals() -> Values:
        return standardised(with_groups(nuisance).residuals(values))

    values = values_of(data, witnesses(data, max(min(WITNESSES, MOST_CELLS // data.n_rows), FEWEST_WITNESSES)))
    values = on_additive_scale(values, with_groups(nuisance), None if tied else sequence.earlier(1))
    if clock.columns and np.median(np.bincount(periods)[periods]) >= ROWS_IN_A_PERIOD <= len(periods) / periods.max():
        nuisance = nuisance.with_factor(periods)
        allowances.append("each period's mean")
    elif groups is None and (batches := _batches(residuals(), clock.times)) is not None:
        nuisance = nuisance.with_factor(batches)
        allowances.append(f"{batches.max() + 1:,} batches of rows with means of their own")
    else:
        times = sequence.steps.astype(float)
        rough = with_groups(nuisance).with_covariates(drift.trend_terms(times, 2))
        cycles = drift.find_cycles(standardised(rough.residuals(values)), sequence.steps)
        nuisance = drift.with_cycles(nuisance, sequence.steps, cycles)
        degree = drift.trend_degree(standardised(values), times, sequence, with_groups(nuisance))
        nuisance = nuisance.with_covariates(drift.trend_terms(times, degree))
        allowances += ["a trend", *(["seasons"] if cycles else [])]

    left = residuals()
    if lags is None:
        least = 0.0 if clock.columns else drift.LEAST_LAGGED
        lags = _lags(left, sequence, len(data.names)) if not tied and drift.follows_past(left, sequence, least) else 0
    elif lags and (tied or np.count_nonzero(_has_past(sequence, lags)) < MIN_ROWS):
        cause = "many rows share a time: name the group as well" if tied else "too few rows have that long a past"
        raise InputError(f"Links cannot reach {lags} steps back, because {cause}. Or set lags to 0.")
    if not lags and not tied and (stretches := _stretches(left, clock.times, groups)) is not None:
        nuisance = nuisance.with_factor(stretches)
        allowances.append("the likeness of neighbouring rows")
    return Timing(nuisance, sequence, lags, allowances)


def _batches(values: Values, times: Values) -> Positions | None:
    ranked = np.argsort(times, kind="stable")
    batches = drift.find_batches(values[:, ranked])
    return None if batches is None else batches[np.argsort(ranked)]


def _has_past(sequence: Sequence, lags: int) -> np.ndarray:
    return np.all([sequence.earlier(lag) >= 0 for lag in range(1, lags + 1)], axis=0)


def _lags(residuals: Values, sequence: Sequence, width: int) -> int:
    """0 where the rows are too few or too unevenly spaced for their past to be conditioned on."""
    rows = len(sequence.steps)
    length = rows if sequence.groups is None else np.bincount(sequence.groups)[sequence.groups].mean()
    most = min(
        max(int(length / LONG_SERIES), 1 + int(length > SHORTEST_SERIES + 1.5)),
        drift.MOST_LAGS,
        MOST_COLUMNS // width - 1,
    )
    while most > 0 and _has_past(sequence, most).mean() < EVEN_ENOUGH:
        most -= 1
    if most < 1 or length * _has_past(sequence, 1).mean() < SHORTEST_SERIES - 0.5 or rows < 2 * MIN_ROWS:
        return 0
    return drift.lags_shown(residuals, sequence, min(most, 1 + int(length >= 2 * LONG_SERIES)), most)


def _stretches(residuals: Values, times: Values, groups: Positions | None) -> Positions | None:
    """Where no past can be conditioned on, rows are compared within stretches too short to drift in."""
    owners = np.zeros(len(times), np.intp) if groups is None else groups
    ranked = np.lexsort((times, owners))
    places = np.empty(len(times), np.int64)
    places[ranked] = np.arange(len(times)) - np.searchsorted(owners[ranked], owners[ranked])
    earlier = Sequence(owners, places).earlier(1)

    def drifts(levels: Positions) -> bool:
        values = standardised(Nuisance.empty(len(levels)).with_factor(levels).residuals(residuals))
        r, z = lagged_correlations(values, np.where(levels[earlier] == levels, earlier, -1), levels)
        shown = (r.diagonal() > drift.NEGLIGIBLE) & (z.diagonal() > critical_z(len(r)))
        return in_two_columns(shown)

    if places.max() < 2 * STRETCHES[-1] or not drifts(owners):
        return None
    for size in STRETCHES:
        levels = np.unique(owners * len(times) + places // size, return_inverse=True)[1]
        if size == STRETCHES[-1] or (size <= places.max() and not drifts(levels)):
            break
    return levels
