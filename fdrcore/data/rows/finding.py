"""Finds how the rows of a table depend on one another, as far as the user has not said."""

from collections.abc import Hashable
from dataclasses import replace

import numpy as np

from fdrcore.data.choices import COMMON_FACTOR, Choices
from fdrcore.data.column_types import roles
from fdrcore.data.dataset import Dataset
from fdrcore.data.notes import Note, plural, quoted
from fdrcore.data.rows import description
from fdrcore.data.rows.adjustment import adjusted_values, with_adjusted
from fdrcore.data.rows.choosing import Design, choose_design, without
from fdrcore.data.rows.named_columns import Columns
from fdrcore.data.rows.nuisance import Nuisance
from fdrcore.data.rows.repeats import distinct_rows
from fdrcore.data.rows.structure import RowStructure
from fdrcore.data.rows.time.timing import allow_for_time
from fdrcore.data.rows.totals import find_composition, has_common_factor
from fdrcore.errors import InputError
from fdrcore.limits import MIN_ROWS


def with_structure(data: Dataset, columns: Columns, choices: Choices) -> Dataset:
    """Independent rows come back as they are. Otherwise the columns that describe the rows stop being variables."""
    if len(data.names) < 2:
        return data
    adjusted = tuple(dict.fromkeys(name for name in choices.adjust or () if name != COMMON_FACTOR))
    if both := [option for option, name in choices.roles.items() if name in adjusted]:
        raise InputError(
            f"{choices.roles[both[0]]!r} is the {both[0]} column, allowed for already. Do not adjust for it."
        )
    data, columns, facts = _usable_rows(data, columns, choices, adjusted)
    structure = _adjusted_for(data, columns, adjusted, COMMON_FACTOR in (choices.adjust or ()))
    data = without(data, {*adjusted, *choices.roles.values()})
    if len(data.names) < 2:
        return data

    grouping, clock = design = choose_design(data, columns, choices, structure.nuisance)
    described = _describing(data, design, choices)
    data, allowances = without(data, described), list[str]()
    if grouping:
        structure = replace(structure, group=grouping.column, groups=grouping.groups)
    if clock:
        rows = np.flatnonzero(~np.isnan(clock.times))
        if len(rows) < data.n_rows:
            facts.append(f"{plural(data.n_rows - len(rows), 'row')} without a time left out.")
            data, structure, clock = data.take(rows), structure.take(rows), clock.take(rows)
        nuisance, sequence, lags, allowances = allow_for_time(
            data, clock, structure.groups, structure.nuisance, choices.lags
        )
        structure = replace(structure, nuisance=nuisance, time=clock.columns, steps=sequence.steps, lags=lags)
    parts, counted = find_composition(data) if choices.adjust is not False else ([], False)
    structure = replace(structure, composition=tuple(data.names[part] for part in parts))
    if counted:
        totals = np.nansum(data.numbers[data.slots[parts]], axis=0)
        structure = replace(structure, nuisance=with_adjusted(structure.nuisance, totals, continuous=True))

    dependent = bool(structure.nuisance or grouping or parts or structure.common_factor)
    described.update(structure.columns)
    notes = [note for note in data.notes if note.column is None or note.column not in described]
    if facts := description.sentences(structure, allowances, counted) + facts:
        notes.append(Note(None, description.ROWS + " ".join(facts)))
    if not dependent and choices.adjust is not False and has_common_factor(data):
        notes.append(Note(None, description.COMMON_FACTOR_HINT))
    return replace(data, structure=structure if dependent else None, notes=tuple(notes))


def _adjusted_for(data: Dataset, columns: Columns, names: tuple[Hashable, ...], common_factor: bool) -> RowStructure:
    nuisance, held = Nuisance.empty(data.n_rows), [adjusted_values(data, name, columns[name]) for name in names]
    for values, continuous in held:
        nuisance = with_adjusted(nuisance, values, continuous)
    return RowStructure(
        nuisance,
        adjusted=names,
        adjusted_values=tuple(values for values, _ in held),
        continuous=tuple(continuous for _, continuous in held),
        common_factor=common_factor,
    )


def _describing(data: Dataset, design: Design, choices: Choices) -> set[Hashable]:
    """The ID, the time, and the other columns of the calendar if enough variables are left without them."""
    grouping, clock = design
    names: set[Hashable] = {grouping.column} - {None} if grouping else set()
    if clock and clock.columns:
        names.update(clock.columns)
        calendar = {name for name in data.names if roles.names_the_calendar(name)} - choices.decided
        names |= calendar if len(set(data.names) - names - calendar) > 1 else set()
    return names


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
