"""Which column, if any, is an ID that several rows share.

Any cause with many labels makes its rows alike, so likeness alone does not tell an ID from a variable such as
education. There must also be a sign that the labels name units. None of the signs depends on the order of the rows.
"""

import re
from collections.abc import Hashable, Iterator, Mapping
from functools import cache
from typing import NamedTuple

import numpy as np
import pandas as pd

from fdrcore.data.column_types import roles
from fdrcore.data.dataset import Dataset
from fdrcore.data.rows.dependence import (
    Positions,
    Values,
    autocorrelation,
    clustering,
    in_two_columns,
    jaggedness,
    means_by,
    sampled_variables,
    some_rows,
    standardised,
    sums_by,
    tamed,
    values_of,
)
from fdrcore.data.rows.time.clocks import Clock
from fdrcore.errors import InputError

MANY_GROUPS = 20  # fewer labels are tested well as a variable, and need a name or a time to count as an ID
CODED_GROUPS = 10  # enough under the name of an ID
FEWEST_REPEATS = 10  # rows beyond each group's first
LEAST_SIZE = 1.25  # of the average row's group
LARGEST_SHARE = 0.25  # of the rows, in one group
MOST_UNNAMED = 100  # columns: in a wider table, whole numbers are measurements unless their name says otherwise
SURPRISE = 15  # how many rows would break a pattern by chance, for the pattern to count
UNEVEN = 2.2  # the average row's group over the average group. Exponential sizes give 2, and heaped values more
SMOOTH = 0.6  # an autocorrelation
FULL = 0.9  # of its cells, in a panel of a few units
STICKY = 0.25  # of the changes that chance would make, the share that a setting does not
JAGGED = 0.6  # the `jaggedness` of the groups' means, in order of their labels
GLANCE = 64  # rows
_SERIAL = re.compile(r"([^\W\d_]+[ _.-]?)\d+")


class Grouping(NamedTuple):
    column: Hashable | None  # None where runs of rows have no ID
    groups: Positions
    clock: Clock | None = None  # that tells the rows of a group apart
    clustered: bool = True  # the rows of a group are alike


def named_grouping(name: Hashable, column: pd.Series, clocks: list[Clock]) -> Grouping:
    groups = _numbered(column)[0]
    if not 2 <= groups.max() + 1 < len(groups):
        problem = "is the same in every row" if groups.max() < 1 else "never repeats"
        raise InputError(f"{name!r} {problem}, so it makes no groups. Choose another column, or turn groups off.")
    return Grouping(name, groups, _clock_within(groups, clocks))


def find_grouping(data: Dataset, columns: Mapping[Hashable, pd.Series], clocks: list[Clock]) -> Grouping | None:
    """A panel's ID if there is one. Otherwise the one whose rows are most alike, those that are plainly IDs first."""
    place = {name: variable for variable, name in enumerate(data.names)}
    names = [name for name in columns if _may_be_id(name, data, place.get(name), bool(clocks), len(columns))]
    everyone = sampled_variables(data)
    whole = cache(lambda: (raw := values_of(data, everyone), tamed(raw)))
    found = []
    for name in sorted(names, key=str):
        groups, labels = _numbered(columns[name])
        others = np.array([data.names[variable] != name for variable in everyone])
        if not _repeats(groups, labels) or others.sum() < 2:
            continue
        sizes, coded = np.bincount(groups), roles.names_an_id(name)
        even = sizes.max() <= LARGEST_SHARE * len(groups)
        # "student" may as well hold yes or no, and "unit" the number of flats.
        unit = roles.names_a_unit(name) and (
            coded or even or _are_serial(labels) or (len(labels) > 2 and not np.ptp(sizes))
        )
        clock = _clock_within(groups, clocks)
        clock = clock if clock and (unit or _is_panel(groups, clock)) else None
        if not (unit or clock or (even and len(labels) >= (CODED_GROUPS if coded else MANY_GROUPS))):
            continue
        rows = some_rows(groups)
        raw, values = whole() if len(rows) == len(groups) else (raw := values_of(data, everyone, rows), tamed(raw))
        sampled = np.unique(groups[rows], return_inverse=True)[1]
        likeness = clustering(values[others], sampled)
        plain = bool(unit or clock or name not in place or coded or roles.names_a_cluster(name))
        clustered = in_two_columns(likeness)
        if (clock or clustered) and (
            plain or _names_units(labels, sizes, sampled, raw[others], data.is_numeric[everyone][others], likeness)
        ):
            merit = (clock is not None, clustered, plain, round(likeness.mean(), 2), unit, len(labels))
            found.append((merit, Grouping(name, groups, clock, clustered)))
    return max(found, key=lambda entry: entry[0])[1] if found else None


def _repeats(groups: Positions, labels: np.ndarray) -> bool:
    """Whether whole numbers or texts fill most rows, and repeat often enough to matter."""
    sizes = np.bincount(groups)
    if (
        len(labels) < 2
        or len(sizes) - len(labels) > len(groups) / 2
        or (labels.dtype.kind == "f" and (labels != np.floor(labels)).any())
    ):
        return False
    return len(groups) - len(sizes) >= FEWEST_REPEATS and bool(sizes @ sizes >= LEAST_SIZE * len(groups))


def _may_be_id(name: Hashable, data: Dataset, variable: int | None, timed: bool, width: int) -> bool:
    """What can be told without reading the whole column."""
    if roles.names_groups(name):
        return True
    if variable is None:
        return (
            width - len(data.names) <= MOST_UNNAMED and not roles.names_a_time(name) and not roles.names_the_rows(name)
        )
    if not data.is_numeric[variable]:
        enough = timed or len(data.labels[variable]) >= MANY_GROUPS
    else:
        glance = data.column(variable)[:GLANCE]
        enough = width <= MOST_UNNAMED and not (glance > np.floor(glance)).any()
    return enough and not roles.names_a_time(name) and not roles.names_a_quantity(name)


def _numbered(column: pd.Series) -> tuple[Positions, np.ndarray]:
    """Each row's group, and the labels. A row without an ID is a group of its own."""
    groups, labels = pd.factorize(column if column.dtype.kind in "iuf" else column.astype("string"), sort=True)
    groups[groups < 0] = len(labels) + np.arange(np.count_nonzero(groups < 0))
    return groups, labels.to_numpy()


def _clock_within(groups: Positions, clocks: list[Clock]) -> Clock | None:
    for clock in clocks:
        known = np.flatnonzero(~np.isnan(clock.times))
        if clock.take(known).tells_rows_apart(groups[known]) and clock.take(known).is_scheduled(groups[known]):
            return clock
    return None


def _is_panel(groups: Positions, clock: Clock) -> bool:
    """Whether no two rows share both a label and a time, though by chance many would."""

    def shared(levels: np.ndarray) -> float:
        counts = np.unique(levels, return_counts=True)[1]
        return float(counts @ (counts - 1)) / 2

    rows, count = len(groups), groups.max() + 1
    if count < CODED_GROUPS and rows < FULL * count * len(np.unique(clock.times)):
        return False
    return shared(groups) * shared(clock.times) / (rows * (rows - 1) / 2) >= max(SURPRISE, rows / 5)


def _names_units(
    labels: np.ndarray, all_sizes: Positions, groups: Positions, raw: Values, continuous: np.ndarray, likeness: Values
) -> bool:
    """For a column that could be a variable, and has no telling name. `groups` and `raw` are a sample of the rows."""
    sizes = np.bincount(groups)
    present = ~np.isnan(raw)
    values = standardised(raw)
    means = means_by(groups, values, present)
    fixed = (np.abs(values - means[:, groups]) * present).max(axis=1) < 1e-9
    fixed &= present.mean(axis=1) > 0.5
    balanced = np.bincount(all_sizes)[2:].max() >= 0.8 * len(all_sizes)
    if labels.dtype.kind in "iuf":
        # Whatever follows a quantity follows it smoothly.
        if np.count_nonzero(sizes > 1) < MANY_GROUPS:
            return False
        jagged = jaggedness(means[:, sizes > 1]) > JAGGED
        dense = np.ptp(labels) < 1.25 * len(labels) and np.mean(all_sizes**2) < UNEVEN * all_sizes.mean() ** 2
        alike = np.count_nonzero(jagged & (likeness > 0))
        return bool((jagged & fixed).any() or ((balanced or dense) and 2 * alike > len(raw)))
    described = any(2 * len(np.unique(own.round(9))) > len(sizes) for own in means[fixed & continuous])
    return bool(balanced or described or (_are_serial(labels) and continuous.any()))


def _are_serial(labels: np.ndarray) -> bool:
    """As P01, P02 and so on are."""
    stems = {match[1] if (match := _SERIAL.fullmatch(str(label))) else None for label in labels.tolist()}
    return len(stems) == 1 and None not in stems


def runs_of_one_value(data: Dataset) -> Iterator[Grouping]:
    """Groups without an ID show in a measurement that stays the same for several rows, as a region's prices do.

    The coarsest come first. A series with a sticky rate has such runs too, but each resembles the last.
    """
    values = values_of(data, [variable for variable in sampled_variables(data) if data.is_numeric[variable]])
    changes = np.diff(np.nan_to_num(values)) != 0
    counts, places = np.unique(changes.sum(axis=1), return_index=True)
    for place in places[(counts >= MANY_GROUPS) & (counts <= data.n_rows / 2)].tolist():
        runs = np.append(0, np.cumsum(changes[place]))
        means = standardised(sums_by(runs, tamed(values)) / np.bincount(runs))
        if np.bincount(runs).max() < LARGEST_SHARE / 2 * data.n_rows and np.median(autocorrelation(means)[0]) < SMOOTH:
            yield Grouping(None, runs)


def runs_of_a_design(data: Dataset) -> Grouping | None:
    """Where most columns are settings that stay the same for several rows, the rows are no series of measurements."""
    variables = sampled_variables(data)
    values = np.nan_to_num(values_of(data, variables))
    changes = np.diff(values) != 0
    counts = [np.unique(own, return_counts=True)[1] for own in values]
    by_chance = np.array([own @ own for own in counts]) / data.n_rows**2
    sticky = 1 - changes.mean(axis=1) > by_chance + STICKY * (1 - by_chance)
    measured = np.array([len(own) >= CODED_GROUPS for own in counts]) & data.is_numeric[variables]
    if sticky.mean() <= 0.5 or not (sticky & measured).any():
        return None
    finest = np.flatnonzero(sticky & measured)[changes[sticky & measured].sum(axis=1).argmax()]
    runs = np.append(0, np.cumsum(changes[finest]))
    return Grouping(None, runs) if MANY_GROUPS <= runs[-1] <= data.n_rows / LEAST_SIZE else None
