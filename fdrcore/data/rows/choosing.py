"""Which groups and which time, if any, the rows of a table depend on."""

from collections.abc import Collection, Hashable
from itertools import islice
from typing import NamedTuple

import numpy as np
import pandas as pd

from fdrcore.data.choices import Choices
from fdrcore.data.column_types import roles
from fdrcore.data.dataset import Dataset
from fdrcore.data.notes import LEFT_OUT
from fdrcore.data.rows.dependence import (
    Positions,
    clustering,
    follows_order,
    in_two_columns,
    sampled_variables,
    standardised,
    tamed,
    values_of,
)
from fdrcore.data.rows.groups import Grouping, find_grouping, named_grouping, runs_of_a_design, runs_of_one_value
from fdrcore.data.rows.named_columns import Columns
from fdrcore.data.rows.nuisance import Nuisance
from fdrcore.data.rows.time.clocks import Clock, candidate_clocks, named_clock
from fdrcore.data.rows.time.drift import Sequence, follows_past
from fdrcore.data.rows.time.sorting import depends_beyond_keys, sort_keys
from fdrcore.errors import InputError

SCREEN_RUNS, SCREEN_RUN = 32, 128  # a long table is screened in this many runs of this many rows
WIDE = 200  # continuous columns
MOST_RUNS_TRIED = 4
FEWEST_ROWS = 20  # that can show any dependence


class Design(NamedTuple):
    grouping: Grouping | None = None
    clock: Clock | None = None


def choose_design(data: Dataset, columns: Columns, choices: Choices, nuisance: Nuisance) -> Design:
    """What the user names is taken, and anything else only if it matters given the adjusted columns, in `nuisance`."""
    named = choices.roles
    searched = data.n_rows >= FEWEST_ROWS and "counts" not in named
    dates = {note.column for note in data.notes if note.text == f"{LEFT_OUT}{roles.DATES}."} | columns.datetimes
    free = columns.without({*(choices.adjust or ()), *named.values(), *choices.decided, *_measurements(data)})
    if "time" in named:
        clocks = [named_clock(choices.time, columns[choices.time])]
    else:
        clocks = candidate_clocks(free, dates) if searched else []
    grouping = None
    if "group" in named:
        grouping = named_grouping(choices.group, columns[choices.group], clocks)
    elif choices.group is None and searched:
        grouping = find_grouping(data, free.without(dates), clocks)

    if "time" in named:
        return Design(grouping, clocks[0])
    if choices.time is True:
        return Design(grouping, _row_order(grouping, data.n_rows))
    if choices.time is False and choices.lags:
        raise InputError("Lagged links need a time. Leave time on, or set lags to 0.")
    clock = None
    if choices.time is None and searched:
        grouping, clock = _find_time(data, grouping, clocks, choices, nuisance)
        if not grouping and not clock:
            clock = next((each for each in clocks if each.columns[0] in dates and _shares_days(data, each)), None)
    clock = clock or (_row_order(grouping, data.n_rows) if choices.lags else None)
    return Design(grouping if grouping and (grouping.clustered or clock) else None, clock)


def _find_time(
    data: Dataset, grouping: Grouping | None, clocks: list[Clock], choices: Choices, nuisance: Nuisance
) -> Design:
    """A clock, or else the order of the rows, unless runs of them are groups that explain it."""
    others = without(data, {grouping.column}) if grouping else data
    for clock in clocks if grouping is None else filter(None, [grouping.clock]):
        if _matters(without(others, set(clock.columns)), clock, grouping, nuisance, bool(choices.lags)):
            return Design(grouping, clock)
    if (grouping and grouping.clock) or not _order_matters(others, grouping.groups if grouping else None, nuisance):
        return Design(grouping)
    if grouping is None and choices.group is None and not choices.lags:
        tried = islice(runs_of_one_value(data), MOST_RUNS_TRIED)
        runs = next((runs for runs in tried if not _order_matters(data, runs.groups, nuisance)), None)
        if runs := runs or runs_of_a_design(data):
            return Design(runs)
    return Design(grouping, _row_order(grouping, data.n_rows))


def without(data: Dataset, names: Collection[Hashable]) -> Dataset:
    kept = [variable for variable, name in enumerate(data.names) if name not in names]
    return data if len(kept) == len(data.names) else data.select(kept)


def _measurements(data: Dataset) -> list[Hashable]:
    """In a wide table, the columns of fractions, found at once so that they cost no Python each."""
    if len(data.numbers) <= WIDE:
        return []
    glance = data.numbers[:, :FEWEST_ROWS]
    variables = np.flatnonzero(data.is_numeric)[(glance > np.floor(glance)).any(axis=1)]
    return [data.names[variable] for variable in variables.tolist()]


def _row_order(grouping: Grouping | None, rows: int) -> Clock:
    """Each row's place in its group."""
    groups = grouping.groups if grouping else np.zeros(rows, np.intp)
    return Clock((), pd.Series(groups).groupby(groups).cumcount().to_numpy(float))


def _sampled_values(data: Dataset, rows: Positions, nuisance: Nuisance) -> np.ndarray:
    raw = values_of(data, sampled_variables(data), rows)
    if not nuisance:
        return tamed(raw)
    return standardised(nuisance.take(rows).residuals(np.where(np.isnan(raw), np.nan, tamed(raw))))


def _screened(rows: Positions) -> Positions:
    if len(rows) <= SCREEN_RUNS * SCREEN_RUN:
        return rows
    starts = np.linspace(0, len(rows) - SCREEN_RUN, SCREEN_RUNS).astype(np.intp)
    return rows[(starts[:, None] + np.arange(SCREEN_RUN)).ravel()]


def _matters(data: Dataset, clock: Clock, grouping: Grouping | None, nuisance: Nuisance, asked: bool) -> bool:
    """Whether the variables change with this clock, or follow the past that it tells."""
    if len(data.names) < 2:
        return False
    known = np.flatnonzero(~np.isnan(clock.times))
    if grouping:
        if grouping.clustered or asked:
            return True
        groups = np.unique(grouping.groups[known], return_inverse=True)[1]
        values = _sampled_values(data, known, nuisance.with_factor(grouping.groups))
        return follows_past(values, Sequence(groups, clock.take(known).steps(groups)))
    if not clock.take(known).tells_rows_apart(None):
        return False
    rows = known[np.argsort(clock.times[known], kind="stable")]
    if not clock.take(known).is_scheduled(None):
        # It may be an outcome, such as a time to death, which other variables follow as they follow any variable.
        return _depends(data, rows, nuisance, np.zeros(len(rows), np.intp), clock.times[rows])
    values = _sampled_values(data, rows := _screened(rows), nuisance)
    return asked or follows_order(values) or follows_past(values, Sequence(None, clock.take(rows).steps(None)))


def _shares_days(data: Dataset, clock: Clock) -> bool:
    """Whether rows of one time, or of nearby times, are alike."""
    known = np.flatnonzero(~np.isnan(clock.times))
    periods = np.unique(clock.times[known], return_inverse=True)[1]
    values = _sampled_values(without(data, set(clock.columns)), known, Nuisance.empty(0))
    return any(in_two_columns(clustering(values, levels)) for levels in (periods, periods * 8 // (periods.max() + 1)))


def _order_matters(data: Dataset, groups: Positions | None, nuisance: Nuisance) -> bool:
    if len(data.names) < 2:
        return False
    rows = np.arange(data.n_rows) if groups is None else np.argsort(groups, kind="stable")
    design = nuisance if groups is None else nuisance.with_factor(groups)
    if not follows_order(_sampled_values(data, _screened(rows), design)):
        return False
    keys, runs, last = sort_keys(data, rows, np.zeros(len(rows), np.intp) if groups is None else groups[rows])
    others = without(data, {data.names[key] for key in keys})
    return bool(others.names) and _depends(others, rows, nuisance, runs, last)


def _depends(data: Dataset, rows: Positions, nuisance: Nuisance, runs: Positions, key: np.ndarray | None) -> bool:
    categorical = ~data.is_numeric[sampled_variables(data)]
    return depends_beyond_keys(_sampled_values(data, rows, nuisance), categorical, runs, key)
