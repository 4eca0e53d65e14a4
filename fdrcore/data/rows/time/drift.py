"""What a sequence of rows shares: a trend, seasons, batches, and how far back its values reach."""

from typing import NamedTuple

import numpy as np
from numpy.polynomial.legendre import legvander
from numpy.typing import NDArray

from fdrcore.data.rows.dependence import (
    FAIR_Z,
    Positions,
    Values,
    autocorrelation,
    critical_z,
    earlier_rows,
    in_two_columns,
    innovations,
    lagged_correlations,
    standardised,
    sums_by,
)
from fdrcore.data.rows.nuisance import Nuisance

MAX_DEGREE = 12
ROWS_FOR_A_TERM = 15
MAX_CYCLES = 10
CYCLE_MARGIN = 1.3  # for the error of the background
FEWEST_TURNS = 3  # a slower cycle is left to the trend
LONGEST_WHOLE_SEASON = 24  # steps. Up to this length each step of a season has its own mean
SMALLEST_BATCH = 25  # rows, on average
MOST_BATCHES, MOST_BREAKS = 300, 6
SHORTEST_SPELL = 50  # rows, on average
RETURNING = 0.75  # the weight of a series' last value
NEGLIGIBLE = 0.15  # an autocorrelation that widens a variance by under 5%
MOST_LAGS = 4
LAGGED_LEVEL = 0.01


class Sequence(NamedTuple):
    """Rows in time."""

    groups: Positions | None
    steps: NDArray[np.int64]

    def earlier(self, lag: int) -> Positions:
        return earlier_rows(self.groups, self.steps, lag)


def trend_terms(times: Values, degree: int) -> Values:
    return legvander(2 * (times - times.min()) / max(np.ptp(times), 1e-300) - 1, degree).T[1:]


def trend_degree(values: Values, times: Values, sequence: Sequence, nuisance: Nuisance) -> int:
    """By BIC, given each column's last value, so that a random walk is not taken for a winding trend."""
    most = max(min(MAX_DEGREE, len(np.unique(times)) // ROWS_FOR_A_TERM), 1)
    earlier = sequence.earlier(1)
    rows = np.flatnonzero(earlier >= 0) if np.mean(earlier >= 0) > 0.5 else np.arange(len(times))
    now, past = values[:, rows], values[:, earlier[rows]] * (len(rows) < len(times))
    design = nuisance.take(rows)
    basis = np.linalg.qr(design.residuals(trend_terms(times, most)[:, rows]).T)[0]
    now, past = design.residuals(now), design.residuals(past)

    def left(first: Values, second: Values) -> Values:
        explained = np.cumsum((first @ basis) * (second @ basis), axis=1)
        return np.vecdot(first, second)[:, None] - np.insert(explained, 0, 0.0, axis=1)

    squares = np.maximum(left(now, now) - left(now, past) ** 2 / np.maximum(left(past, past), 1e-9), 1e-9)
    gains = len(rows) * np.log(squares[:, :1] / squares) - 1.5 * np.log(len(rows)) * np.arange(squares.shape[1])
    return max(int(np.sort(gains.argmax(axis=1))[-2]), 1)


def find_cycles(values: Values, steps: NDArray[np.int64]) -> list[float]:
    """The periods, in steps, of the spectral lines that stand out from their neighbourhood. `values` are detrended."""
    from scipy.ndimage import median_filter
    from scipy.special import gammainccinv

    steps = steps - steps.min()
    span = int(steps.max()) + 1
    if not 4 * FEWEST_TURNS * 2 <= span <= 4 * len(steps):
        return []
    series = sums_by(steps, values)
    seen = np.bincount(steps) > 0
    # Prewhitening flattens the spectrum, so that a neighbourhood's median is a fair background.
    series = standardised(innovations(series[:, 1:], [series[:, :-1]]) * (seen[1:] & seen[:-1]))
    span, size = span - 1, 4 * (span - 1)
    plain = np.abs(np.fft.rfft(series)) ** 2
    background = np.maximum(median_filter(plain, (1, min(41, span // 2 | 1)), mode="mirror") / np.log(2), 0.1 * span)
    background = background[:, np.minimum((np.arange(size // 2 + 1) + 2) // 4, plain.shape[1] - 1)]
    # The summed power of correlated columns is a weighted sum of exponentials, here matched by a gamma.
    scale = np.sum((series @ series.T / span) ** 2) / len(series)
    if scale < 1e-6:
        return []
    limit = CYCLE_MARGIN * scale * gammainccinv(len(series) / scale, 0.01 / span)
    periods: list[float] = []
    while len(periods) < MAX_CYCLES:
        power = (np.abs(np.fft.rfft(series, size)) ** 2 / background).sum(axis=0)
        power[: 4 * FEWEST_TURNS] = 0
        if power[peak := int(power.argmax())] <= limit:
            break
        frequencies = (peak + np.linspace(-1, 1, 17)) / size
        waves = np.exp(2j * np.pi * np.outer(np.arange(span), frequencies))
        frequency = frequencies[np.argmax((np.abs(series @ waves) ** 2 / background[:, [peak]]).sum(axis=0))]
        whole = round(1 / frequency)
        periods.append(float(whole if abs(frequency - 1 / whole) < 0.15 / span else 1 / frequency))
        series = with_cycles(Nuisance.empty(span), np.arange(span), periods).residuals(series)
    return periods


def with_cycles(nuisance: Nuisance, steps: NDArray[np.int64], periods: list[float]) -> Nuisance:
    for period in periods:
        whole = period.is_integer() and period <= min(LONGEST_WHOLE_SEASON, len(steps) / 8)
        angles = 2 * np.pi / period * np.outer(np.arange(1, period // 2 + 1 if whole else 2), steps % period)
        nuisance = nuisance.with_covariates(np.vstack([np.cos(angles), np.sin(angles).round(12)]))
    return nuisance


def find_batches(values: Values) -> Positions | None:
    """Runs of rows with means of their own, if they explain the likeness of neighbours."""
    rows = values.shape[1]
    batches = _segments(values, _variance_of_steps(values), min(rows / SMALLEST_BATCH, MOST_BATCHES))
    if batches is None:
        return None
    before = autocorrelation(values)[0]
    after = autocorrelation(Nuisance.empty(rows).with_factor(batches).residuals(values))[0]
    return batches if np.sum(after**2) < min(np.sum(before**2) / 6, len(values) * NEGLIGIBLE**2) else None


def find_breaks(values: Values) -> Positions | None:
    """The spells between a few sudden shifts in series that otherwise return to their means.

    The steps of an autoregression with weight φ correlate by (φ - 1) / 2, which a shift hardly changes.
    """
    weights = np.clip(1 + 2 * autocorrelation(standardised(np.diff(values)))[0], 0, None)
    if np.median(weights) > RETURNING:
        return None
    weights = np.clip(weights, np.median(weights), 0.9)
    long_run = _variance_of_steps(values) * (1 + weights) / (1 - weights) ** 2
    return _segments(values, 2 * long_run, min(values.shape[1] / SHORTEST_SPELL, MOST_BREAKS))


def _variance_of_steps(values: Values) -> Values:
    return np.maximum(np.mean(np.diff(values) ** 2, axis=1) / 2, 1e-3)


def _segments(values: Values, variances: Values, most_cuts: float) -> Positions | None:
    """By binary segmentation. None if there is no cut, or there are too many."""
    rows = values.shape[1]
    sums = np.insert(np.cumsum(values / np.sqrt(variances)[:, None], axis=1), 0, 0.0, axis=1)
    limit = len(values) + 2 * np.sqrt(len(values) * np.log(100 * rows)) + 2 * np.log(100 * rows)
    cuts: list[int] = []
    waiting = [(0, rows)]
    while waiting and len(cuts) <= most_cuts:
        start, stop = waiting.pop()
        sizes, length = np.arange(1, stop - start), stop - start
        excess = sums[:, start + 1 : stop] - sums[:, [start]] - (sums[:, [stop]] - sums[:, [start]]) * sizes / length
        gains = (excess * excess).sum(axis=0) * length / (sizes * (length - sizes))
        if length >= 10 and gains[4:-4].max() > limit:
            cuts.append(cut := start + 5 + int(gains[4:-4].argmax()))
            waiting += [(start, cut), (cut, stop)]
    return np.searchsorted(np.sort(cuts), np.arange(rows), side="right") if 0 < len(cuts) <= most_cuts else None


def follows_past(residuals: Values, sequence: Sequence) -> bool:
    """Whether a column follows another's past, or two columns follow their own."""
    limit = critical_z(2 * len(residuals) ** 2)
    for lag in (1, 2):
        z = lagged_correlations(residuals, sequence.earlier(lag), sequence.groups).z
        shown, own = np.abs(z) > limit, z.diagonal()
        if shown.sum() > shown.trace() or in_two_columns(own > critical_z(len(own))) or np.mean(own > FAIR_Z) > 0.5:
            return True
    return False


def lags_shown(residuals: Values, sequence: Sequence, least: int, most: int) -> int:
    """The longest lag that adds to a vector autoregression on the shorter ones."""
    earlier = np.array([sequence.earlier(lag) for lag in range(1, most + 1)])
    rows = np.flatnonzero((earlier >= 0).all(axis=0))
    size = len(residuals)
    if most <= least or len(rows) < 3 * size * most:
        return least
    stacked = np.vstack([*(residuals[:, own[rows]] for own in earlier), residuals[:, rows]])
    factor = np.linalg.cholesky(stacked @ stacked.T + 1e-6 * len(rows) * np.eye(len(stacked)))
    # Each entry of the last rows is what one past value adds to those before it.
    added, left = factor[-size:, :-size], (factor[-size:, -size:] ** 2).sum(axis=1) / (len(rows) - size * most)
    z = np.abs(added / np.sqrt(left)[:, None]).reshape(size, most, size).max(axis=(0, 2))
    return max([least, *(np.flatnonzero(z > critical_z(size * size * most, LAGGED_LEVEL / 10)) + 1).tolist()])
