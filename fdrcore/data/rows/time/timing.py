"""How much of time to allow for: only what the data show."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from fdrcore.data.dataset import Dataset
from fdrcore.data.rows.dependence import (
    Positions,
    Values,
    critical_z,
    in_two_columns,
    lagged_correlations,
    sampled_variables,
    standardised,
    values_of,
)
from fdrcore.data.rows.nuisance import Nuisance
from fdrcore.data.rows.time import drift
from fdrcore.data.rows.time.clocks import Clock
from fdrcore.data.rows.time.drift import Sequence
from fdrcore.data.rows.transforms import on_additive_scale
from fdrcore.errors import InputError
from fdrcore.limits import MIN_ROWS

MOST_SAMPLED, FEWEST_SAMPLED, MOST_CELLS = 32, 8, 400_000
ROWS_IN_A_PERIOD = 4  # with fewer, a mean for each period costs too many degrees of freedom
EVEN_ENOUGH = 0.6  # the share of rows whose past must be known, for lagged links to be sought
SHORTEST_SERIES = 4  # rows with a past, for each group
USUAL_LAGS = 2  # and the most where only the order of the rows tells the time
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
    base = nuisance if groups is None else nuisance.with_factor(groups)
    values = values_of(data, sampled_variables(data, max(min(MOST_SAMPLED, MOST_CELLS // data.n_rows), FEWEST_SAMPLED)))
    values = on_additive_scale(values, base, None if tied else sequence.earlier(1))
    if clock.columns and min(np.median(np.bincount(periods)[periods]), data.n_rows / periods.max()) >= ROWS_IN_A_PERIOD:
        nuisance, allowances = nuisance.with_factor(periods), ["each period's mean"]
    else:
        fits = [_smooth(values, clock, sequence, nuisance)]
        if (
            groups is None
            and (batches := _runs(drift.find_batches, standardised(base.residuals(values)), clock.times)) is not None
        ):
            fits.append(
                (nuisance.with_factor(batches), [f"{batches.max() + 1:,} batches of rows with means of their own"])
            )
        nuisance, allowances = min(fits, key=lambda fit: _bic(values, fit[0])) if len(fits) > 1 else fits[0]

    left = standardised((nuisance if groups is None else nuisance.with_factor(groups)).residuals(values))
    if lags is None:
        most = drift.MOST_LAGS if clock.columns else USUAL_LAGS
        lags = _lags(left, sequence, len(data.names), most) if not tied and drift.follows_past(left, sequence) else 0
    elif lags and (tied or np.count_nonzero(_has_past(sequence, lags)) < MIN_ROWS):
        cause = "many rows share a time: name the group as well" if tied else "too few rows have that long a past"
        raise InputError(f"Links cannot reach {lags} steps back, because {cause}. Or set lags to 0.")
    if not lags and not tied and (stretches := _stretches(left, clock.times, groups)) is not None:
        nuisance = nuisance.with_factor(stretches)
        allowances.append("the likeness of neighbouring rows")
    return Timing(nuisance, sequence, lags, allowances)


def _smooth(values: Values, clock: Clock, sequence: Sequence, nuisance: Nuisance) -> tuple[Nuisance, list[str]]:
    """With a trend, and any seasons and sudden shifts."""
    times, allowances = sequence.steps.astype(float), ["a trend"]

    def within(design: Nuisance) -> Nuisance:
        return design if sequence.groups is None else design.with_factor(sequence.groups)

    def detrended(degree: int) -> Values:
        return standardised(within(nuisance).with_covariates(drift.trend_terms(times, degree)).residuals(values))

    if cycles := drift.find_cycles(detrended(2), sequence.steps):
        nuisance = drift.with_cycles(nuisance, sequence.steps, cycles)
        allowances.append("seasons")
    if sequence.groups is None and (spells := _runs(drift.find_breaks, detrended(1), clock.times)) is not None:
        nuisance = nuisance.with_factor(spells)
        allowances.append("shifts in level")
    degree = drift.trend_degree(standardised(values), times, sequence, within(nuisance))
    return nuisance.with_covariates(drift.trend_terms(times, degree)), allowances


def _bic(values: Values, design: Nuisance) -> float:
    rows = values.shape[1]
    squares = np.maximum(np.nansum(design.residuals(values) ** 2, axis=1), 1e-3 * rows)
    return float(rows * np.log(squares).mean() + design.rank * np.log(rows))


def _runs(find: Callable[[Values], Positions | None], values: Values, times: Values) -> Positions | None:
    ranked = np.argsort(times, kind="stable")
    runs = find(values[:, ranked])
    return None if runs is None else runs[np.argsort(ranked)]


def _has_past(sequence: Sequence, lags: int) -> np.ndarray:
    return np.all([sequence.earlier(lag) >= 0 for lag in range(1, lags + 1)], axis=0)


def _lags(residuals: Values, sequence: Sequence, width: int, most: int) -> int:
    """0 where the rows are too few or too unevenly spaced for their past to be conditioned on."""
    rows = len(sequence.steps)
    length = rows if sequence.groups is None else np.bincount(sequence.groups)[sequence.groups].mean()
    most = min(
        max(int(length / LONG_SERIES), 1 + int(length > SHORTEST_SERIES + 1.5)),
        most,
        MOST_COLUMNS // width - 1,
    )
    while most > 0 and _has_past(sequence, most).mean() < EVEN_ENOUGH:
        most -= 1
    if most < 1 or length * _has_past(sequence, 1).mean() < SHORTEST_SERIES - 0.5 or rows < 2 * MIN_ROWS:
        return 0
    return drift.lags_shown(
        residuals, sequence, min(most, USUAL_LAGS if length >= USUAL_LAGS * LONG_SERIES else 1), most
    )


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
