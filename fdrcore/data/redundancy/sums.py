"""Columns that are weighted sums of others, up to rounding: totals, differences, changes of unit, dummy codes.

Products and ratios are such sums of logarithms.
"""

import numpy as np
from numpy.typing import NDArray

from fdrcore.data.column_types.spelling import to_number
from fdrcore.data.dataset import MISSING, Dataset

ROWS = 2000
MOST_COLUMNS = 1000
MOST_SOURCES = 60
FLOOR = 1e-11  # of a column's variance: what floating point alone may leave unexplained
CEILING = 5e-4  # and the most that rounding may
CLOSE, MOST_MISFIT = 0.25, 1.0  # log ratios of two variances: that count as equal, and that may still be one
FEWEST_DEPARTURES = 10  # a column that nearly always has one value is a sum of others by chance


def find_sums(data: Dataset, variables: list[int], logs: bool = False) -> dict[int, tuple[int, ...]]:
    """Each derived column with its sources, among the variables that are written as numbers."""
    lookups = {variable: _lookup(data.labels[variable]) for variable in variables}
    variables = [variable for variable in variables if lookups[variable] is not None]
    if not 2 <= len(variables) <= min(MOST_COLUMNS, data.n_rows):
        return {}

    def values(members: list[int], rows: slice = slice(None)) -> NDArray[np.float64]:
        columns = ((data.column(member)[rows], lookups[member]) for member in members)
        return np.array(
            [
                column if lookup is None or not len(lookup) else lookup[column.astype(np.intp)]
                for column, lookup in columns
            ]
        )

    if logs:
        variables = [variable for variable in variables if np.nanmin(values([variable])) > 0]
        if len(variables) < 3:
            return {}
    usable, sample = _complete_part(values(variables, slice(None, None, data.n_rows // ROWS + 1)))
    if len(usable) < 2:
        return {}
    # Computed columns have more distinct values than measured ones. Taken last, they are written in terms of those.
    order = np.lexsort((sample.var(axis=1), np.count_nonzero(np.diff(np.sort(sample, axis=1)), axis=1)))
    variables, sample = [variables[usable[place]] for place in order], sample[order]
    correlations, slack = _correlations(sample, logs)
    sources: dict[int, tuple[int, ...]] = {}
    left = list(range(len(variables)))

    def solved(column: int, others: list[int]) -> tuple[list[int], NDArray[np.float64]]:
        """The members of the relation that gives the column from the others, the column last, and their weights."""
        places = [*others, column]
        weights = _relation(correlations[np.ix_(places, places)], sample.shape[1])
        return [places[place] for place in np.flatnonzero(weights)], weights[weights != 0]

    def record(column: int, members: list[int]) -> None:
        family = [variables[member] for member in members if member != column] + [variables[column]]
        if 1 < len(family) <= MOST_SOURCES + 1 and _holds(values(family), logs):
            sources[family[-1]] = tuple(family[:-1])

    while (last := _first_dependent(slack[np.ix_(left, left)])) is not None:
        members, weights = solved(left[last], left[:last])
        chosen = members[_computed(sample[members], weights, logs)]
        record(chosen, members)
        left.remove(chosen)
    # Putting one formula into another would keep the sources that cancel.
    for column, variable in enumerate(variables):
        if not sources.keys().isdisjoint(sources.get(variable, ())):
            record(column, solved(column, left)[0])
    return sources


def _lookup(labels: tuple[str, ...]) -> NDArray[np.float64] | None:
    """The number behind each code. Empty for a numeric variable, and None if the labels are words."""
    if not labels:
        return np.empty(0)
    if labels == ("False", "True"):
        labels = ("0", "1")
    if not labels[0][-1:].isdigit() or labels[0][0].isalpha():
        return None
    numbers = np.full(MISSING + 1, np.nan)
    numbers[: len(labels)] = list(map(to_number, labels))
    return numbers if np.isfinite(numbers[: len(labels)]).all() else None


def _complete_part(sample: NDArray[np.float64]) -> tuple[list[int], NDArray[np.float64]]:
    """As many columns as leave twice as many complete rows, those with the fewest gaps first."""
    gaps = np.isnan(sample)
    order = np.argsort(gaps.sum(axis=1), kind="stable")
    complete = ~np.logical_or.accumulate(gaps[order], axis=0) if gaps.any() else ~gaps
    count = int(np.count_nonzero(complete.sum(axis=1) >= 2 * np.arange(1, len(order) + 1) + 10))
    if count < len(order) and not gaps.any():
        count = 0  # a table this wide is full of exact sums
    part = sample[order[:count]][:, complete[count - 1]] if gaps.any() or not count else sample
    spread = np.ptp(part, axis=1) if part.size else np.empty(0)
    varies = (spread > 1e-100) & (spread < 1e100)
    return order[:count][varies].tolist(), part[varies]


def _correlations(sample: NDArray[np.float64], logs: bool) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """Also less twice the variance that rounding adds, which is positive definite unless there is a relation."""
    correlations = np.asarray(np.corrcoef(np.log(sample) if logs else sample))
    return correlations, correlations - np.diag(np.clip(2 * _rounding(sample, logs), FLOOR, CEILING))


def _rounding(sample: NDArray[np.float64], logs: bool) -> NDArray[np.float64]:
    """The share of each column's variance that rounding to its last digit adds: a twelfth of that digit, squared."""
    scaled = sample[:, :16, None] * 10.0 ** np.arange(8)
    exact = (np.abs(scaled - np.rint(scaled)) < 1e-6).all(axis=1)
    quantum = np.where(exact.any(axis=1), 10.0 ** -exact.argmax(axis=1), 0)
    if logs:
        return ((quantum[:, None] / sample) ** 2).mean(axis=1) / 12 / np.log(sample).var(axis=1)
    return quantum**2 / 12 / sample.var(axis=1)


def _first_dependent(slack: NDArray[np.float64]) -> int | None:
    try:
        np.linalg.cholesky(slack)
    except np.linalg.LinAlgError:
        from scipy.linalg.lapack import dpotrf  # slow to import, but it says where it stopped

        return max(int(dpotrf(slack)[1]), 1) - 1
    return None


def _relation(correlations: NDArray[np.float64], rows: int) -> NDArray[np.float64]:
    """Weights whose sum is nil: -1 for the last column, and 0 for those that could be 0 by chance."""
    inverse = np.linalg.inv(correlations[:-1, :-1])
    slopes = inverse @ correlations[:-1, -1]
    errors = np.sqrt(max(1 - float(slopes @ correlations[:-1, -1]), FLOOR) * np.diag(inverse) / (rows - len(slopes)))
    return np.append(np.where(np.abs(slopes) > 6 * errors, slopes, 0), -1)


def _computed(family: NDArray[np.float64], weights: NDArray[np.float64], logs: bool) -> int:
    """Which member of a relation was computed from the others.

    Computed from the others as they are written, it leaves only its own rounding unexplained. Where that does not
    single it out, it is the one with the largest standardised weight, whose sources depend least on each other.
    """
    scaled = np.log(family) if logs else family
    residual = max(float((weights @ (scaled / scaled.std(axis=1, keepdims=True))).var()), FLOOR)
    roundings = np.maximum(_rounding(family, logs) * weights**2, FLOOR)
    misfit = np.abs(np.log(roundings / residual))
    fits = misfit < misfit.min() + CLOSE
    if misfit.min() > min(MOST_MISFIT, abs(np.log(roundings.sum() / residual))):
        fits[:] = True  # the relation is exact, or every member was rounded afterwards
    return int(np.argmax(np.abs(weights) * fits))


def _holds(family: NDArray[np.float64], logs: bool) -> bool:
    """Whether the last column is a sum of the others in every complete row, and not only in the sample."""
    family = family[:, ~np.isnan(family).any(axis=0)]
    if np.count_nonzero(family[-1] != np.median(family[-1])) < FEWEST_DEPARTURES:
        return False
    return bool(np.linalg.eigvalsh(_correlations(family, logs)[1])[0] < 0)
