"""Finds how the rows of a table depend on one another, as far as the user has not said."""

from collections.abc import Hashable
from dataclasses import replace
from itertools import islice

import numpy as np
import pandas as pd

from fdrcore.data.choices import COMMON_FACTOR, Choices
from fdrcore.data.column_types import roles
from fdrcore.data.dataset import Dataset
from fdrcore.data.notes import LEFT_OUT, Note, plural, quoted
from fdrcore.data.rows import description
from fdrcore.data.rows.adjustment import adjusted_values, with_adjusted
from fdrcore.data.rows.dependence import (
    Positions,
    clustering,
    follows_order,
    in_two_columns,
    standardised,
    tamed,
    values_of,
    witnesses,
)
from fdrcore.data.rows.groups import Grouping, find_grouping, named_grouping, runs_of_a_design, runs_of_one_value
from fdrcore.data.rows.named_columns import Columns
from fdrcore.data.rows.nuisance import Nuisance
from fdrcore.data.rows.repeats import distinct_rows
from fdrcore.data.rows.structure import RowStructure
from fdrcore.data.rows.time.clocks import Clock, candidate_clocks, named_clock
from fdrcore.data.rows.time.drift import Sequence, follows_past
from fdrcore.data.rows.time.sorting import depends_beyond_keys, sort_keys
from fdrcore.data.rows.time.timing import Timing, allow_for_time
from fdrcore.data.rows.totals import find_composition, has_common_factor
from fdrcore.errors import InputError
from fdrcore.limits import MIN_ROWS

SCREEN_RUNS, SCREEN_RUN = 32, 128  # a long table is screened in this many runs of this many rows
WIDE = 200  # continuous columns
MOST_RUNS_TRIED = 4
FEWEST_ROWS = 20  # that can show any dependence


def with_structure(data: Dataset, columns: Columns, choices: Choices) -> Dataset:
    """Independent rows come back as they are. Otherwise the columns that describe the rows stop being variables."""
    if len(data.names) < 2:
        return data
    adjusted = tuple(dict.fromkeys(name for name in choices.adjust or () if name != COMMON_FACTOR))
    data, columns, facts = _usable_rows(data, columns, choices, adjusted)
    nuisance = Nuisance.empty(data.n_rows)
    held = [adjusted_values(data, name, columns[name]) for name in adjusted]
    for values, continuous in held:
        nuisance = with_adjusted(nuisance, values, continuous)
    data = _without(data, {*adjusted, *choices.roles.values()})
    if len(data.names) < 2:
        return data

    grouping, clock = _design(data, columns, choices, adjusted, nuisance)
    if clock and np.isnan(clock.times).any():
        rows = np.flatnonzero(~np.isnan(clock.times))
        facts.append(f"{plural(data.n_rows - len(rows), 'row')} without a time left out.")
        held = [(values[rows], continuous) for values, continuous in held]
        data, nuisance, clock = data.take(rows), nuisance.take(rows), clock.take(rows)
        grouping = grouping and grouping._replace(groups=np.unique(grouping.groups[rows], return_inverse=True)[1])
    described = {
        *((grouping.column,) if grouping and grouping.column is not None else ()),
        *(clock.columns if clock else ()),
    }
    if clock and clock.columns:
        calendar = {name for name in data.names if roles.names_the_calendar(name) and name not in choices.decided}
        described |= calendar if len(set(data.names) - described - calendar) > 1 else set()
    data = _without(data, described)
    structure = RowStructure(
        nuisance,
        adjusted=adjusted,
        adjusted_values=tuple(values for values, _ in held),
        continuous=tuple(continuous for _, continuous in held),
        common_factor=COMMON_FACTOR in (choices.adjust or ()),
    )
    if grouping:
        structure = replace(structure, group=grouping.column, groups=grouping.groups)
    timing: Timing | None = None
    if clock:
        timing = allow_for_time(data, clock, structure.groups, nuisance, choices.lags)
        structure = replace(
            structure, nuisance=timing.nuisance, time=clock.columns, steps=timing.sequence.steps, lags=timing.lags
        )
    parts, counted = find_composition(data) if choices.adjust is not False else ([], False)
    if parts:
        structure = replace(structure, composition=tuple(data.names[part] for part in parts))
    if counted:
        totals = np.nansum(data.numbers[data.slots[parts]], axis=0)
        structure = replace(structure, nuisance=with_adjusted(structure.nuisance, totals, continuous=True))

    dependent = bool(structure.nuisance or grouping or parts or structure.common_factor)
    facts = description.sentences(structure, timing.allowances if timing else [], counted) + facts
    described.update(structure.columns)
    notes = [note for note in data.notes if note.column is None or note.column not in described]
    notes += [Note(None, description.ROWS + " ".join(facts))] if facts else []
    if not dependent and choices.adjust is not False and has_common_factor(data):
        notes.append(Note(None, description.COMMON_FACTOR_HINT))
    return replace(data, structure=structure if dependent else None, notes=tuple(notes))


def _without(data: Dataset, names: set[Hashable]) -> Dataset:
    kept = [variable for variable, name in enumerate(data.names) if name not in names]
    return data if len(kept) == len(data.names) else data.select(kept)


def _usable_rows(
    data: Dataset, columns: Columns, choices: Choices, adjusted: tuple[Hashable, ...]
) -> tuple[Dataset, Columns, list[str]]:
    facts = []
    if choices.counts is None and (rows := distinct_rows(data)) is not None and len(rows) >= MIN_ROWS:
        facts.append(f"{data.n_rows - len(rows):,} of {data.n_rows:,} rows repeat another, and count once.")
        data, columns = data.take(rows), columns.take(rows)
    gaps = {name: np.isnan(adjusted_values(data, name, columns[name])[0]) for name in adjusted}
    if lacking := quoted(name for name in adjusted if gaps[name].any()):
        rows = np.flatnonzero(~np.any(list(gaps.values()), axis=0))
        if len(rows) < MIN_ROWS:
            raise InputError(f"Only {plural(len(rows), 'row')} hold {lacking}. Adjust for a fuller column.")
        facts.append(f"{plural(data.n_rows - len(rows), 'row')} without {lacking} left out.")
        data, columns = data.take(rows), columns.take(rows)
    return data, columns, facts


def _design(
    data: Dataset, columns: Columns, choices: Choices, adjusted: tuple[Hashable, ...], nuisance: Nuisance
) -> tuple[Grouping | None, Clock | None]:
    """The groups and the time. What the user names is taken, and anything else only if it matters."""
    named = choices.roles
    searched = data.n_rows >= FEWEST_ROWS and "counts" not in named
    dates = {note.column for note in data.notes if note.text == f"{LEFT_OUT}{roles.DATES}."}
    free = columns.without({*adjusted, *named.values(), *choices.decided, *_measurements(data)})
    if "time" in named:
        clocks = [named_clock(choices.time, columns[choices.time])]
    else:
        clocks = candidate_clocks(free, dates) if searched else []
    grouping = None
    if "group" in named:
        grouping = named_grouping(choices.group, columns[choices.group], clocks)
    elif choices.group is None and searched:
        grouping = find_grouping(data, free.without(dates), clocks)

    groups = grouping.groups if grouping else None
    in_order = Clock((), _places(groups, data.n_rows))
    others = _without(data, {grouping.column}) if grouping else data
    clock: Clock | None = None
    if "time" in named or choices.time is True:
        return grouping, clocks[0] if "time" in named else in_order
    if choices.time is None and searched:
        for candidate in clocks if grouping is None else [grouping.clock] if grouping.clock else []:
            if _matters(_without(others, set(candidate.columns)), candidate, grouping, nuisance, bool(choices.lags)):
                clock = candidate
                break
        if clock is None and not (grouping and grouping.clock) and _order_matters(others, groups, nuisance):
            hidden = grouping is None and choices.group is None and not choices.lags
            for runs in islice(runs_of_one_value(data), MOST_RUNS_TRIED if hidden else 0):
                if not _order_matters(data, runs.groups, nuisance):
                    return runs, None
            if hidden and (design := runs_of_a_design(data)):
                return design, None
            clock = in_order
        if clock is None and grouping is None:
            clock = next((each for each in clocks if each.columns[0] in dates and _shares_days(data, each)), None)
    if clock is None and choices.lags:
        if choices.time is False:
            raise InputError("Lagged links need a time. Leave time on, or set lags to 0.")
        clock = in_order
    return grouping if grouping and (grouping.clustered or clock) else None, clock


def _measurements(data: Dataset) -> list[Hashable]:
    """In a wide table, the columns of fractions, found at once so that they cost no Python each."""
    if len(data.numbers) <= WIDE:
        return []
    glance = data.numbers[:, :FEWEST_ROWS]
    variables = np.flatnonzero(data.is_numeric)[(glance > np.floor(glance)).any(axis=1)]
    return [data.names[variable] for variable in variables.tolist()]


def _places(groups: Positions | None, rows: int) -> np.ndarray:
    """Each row's place in its group."""
    if groups is None:
        return np.arange(rows, dtype=float)
    return pd.Series(groups).groupby(groups).cumcount().to_numpy(float)


def _witnessed(data: Dataset, rows: Positions, nuisance: Nuisance) -> np.ndarray:
    raw = values_of(data, witnesses(data), rows)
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
        values = _witnessed(data, known, nuisance.with_factor(grouping.groups))
        return follows_past(values, Sequence(groups, clock.take(known).steps(groups))) or _shares_days(data, clock)
    if not clock.take(known).tells_rows_apart(None):
        return False
    rows = known[np.argsort(clock.times[known], kind="stable")]
    if not clock.take(known).is_scheduled(None):
        # It may be an outcome, such as a time to death, which other variables follow as they follow any variable.
        return _depends(data, rows, nuisance, np.zeros(len(rows), np.intp), clock.times[rows])
    values = _witnessed(data, rows := _screened(rows), nuisance)
    return asked or follows_order(values) or follows_past(values, Sequence(None, clock.take(rows).steps(None)))


def _shares_days(data: Dataset, clock: Clock) -> bool:
    """Whether rows of one time, or of nearby times, are alike."""
    known = np.flatnonzero(~np.isnan(clock.times))
    periods = np.unique(clock.times[known], return_inverse=True)[1]
    values = _witnessed(_without(data, set(clock.columns)), known, Nuisance.empty(0))
    return any(in_two_columns(clustering(values, levels)) for levels in (periods, periods * 8 // (periods.max() + 1)))


def _order_matters(data: Dataset, groups: Positions | None, nuisance: Nuisance) -> bool:
    if len(data.names) < 2:
        return False
    rows = np.arange(data.n_rows) if groups is None else np.argsort(groups, kind="stable")
    design = nuisance if groups is None else nuisance.with_factor(groups)
    if not follows_order(_witnessed(data, _screened(rows), design)):
        return False
    keys, runs, last = sort_keys(data, rows, np.zeros(len(rows), np.intp) if groups is None else groups[rows])
    others = _without(data, {data.names[key] for key in keys})
    return bool(others.names) and _depends(others, rows, nuisance, runs, last)


def _depends(data: Dataset, rows: Positions, nuisance: Nuisance, runs: Positions, key: np.ndarray | None) -> bool:
    labelled = ~data.is_numeric[witnesses(data)]
    return depends_beyond_keys(_witnessed(data, rows, nuisance), labelled, runs, key)
