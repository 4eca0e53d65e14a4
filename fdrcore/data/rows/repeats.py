"""Rows that stand for several, and rows that only repeat another."""

from collections.abc import Hashable, Mapping
from dataclasses import replace

import numpy as np
import pandas as pd

from fdrcore.data.choices import Choices
from fdrcore.data.column_types import roles
from fdrcore.data.dataset import Dataset
from fdrcore.data.notes import Note, quoted
from fdrcore.data.rows.dependence import Positions, sampled_variables, standardised, values_of
from fdrcore.data.rows.description import ROWS
from fdrcore.data.rows.named_columns import Columns
from fdrcore.errors import InputError
from fdrcore.limits import check_size

MOST_LEVELS = 30  # of a margin of a frequency table
MOST_MARGINS = 20
FEWEST_REPEATED = 5  # distinct rows
LEAST_SHARE = 0.02  # of the rows
GLANCE = 12  # columns that settle most tables
BY_CHANCE = 0.1  # the most that chance may explain of the repeats


def expanded(columns: Columns, choices: Choices, notes: list[Note]) -> tuple[pd.DataFrame, Choices]:
    """A frequency table with each row as often as it counts, and the choices with its counts named."""
    name = find_counts(columns) if choices.counts is None else choices.roles.get("counts")
    if name is None or (
        choices.counts is None and name in {*choices.decided, *choices.exclude, *choices.roles.values()}
    ):
        return columns.table, choices
    if (counts := _counts(columns[name])) is None:
        raise InputError(f"{name!r} cannot count rows: it must hold whole numbers of at least 0, with no gaps.")
    check_size(total := int(counts.sum()), len(columns))
    notes.append(
        Note(None, f"{ROWS}A frequency table: by {quoted([name])}, its {len(counts):,} rows stand for {total:,}.")
    )
    return columns.table.take(np.repeat(np.arange(len(counts)), counts)), replace(choices, counts=name)


def find_counts(columns: Mapping[Hashable, pd.Series]) -> Hashable | None:
    """The column of a frequency table: named as one, beside margins whose combinations never repeat."""
    named = [name for name in columns if roles.names_a_frequency(name)]
    if len(named) != 1 or not 2 < len(columns) <= MOST_MARGINS or _counts(columns[named[0]]) is None:
        return None
    rows = len(columns[named[0]])
    try:
        levels = {name: columns[name].nunique(dropna=False) for name in columns if name != named[0]}
    except TypeError:
        return None
    margins = [name for name, count in levels.items() if 1 < count < rows or not roles.names_the_rows(name)]
    if len(margins) < 2 or any(levels[name] > min(MOST_LEVELS, rows / 2) for name in margins):
        return None
    if any(levels[name] > 4 and (roles.names_a_unit(name) or roles.names_a_time(name)) for name in margins):
        return None  # something counted again and again, which is a measurement
    return None if pd.DataFrame({name: columns[name] for name in margins}).duplicated().any() else named[0]


def _counts(column: pd.Series) -> Positions | None:
    counts = pd.to_numeric(column.astype(object), errors="coerce").to_numpy(float, na_value=np.nan)
    return np.minimum(counts, 1e12).astype(np.intp) if ((counts >= 0) & (counts == np.floor(counts))).all() else None


def distinct_rows(data: Dataset) -> Positions | None:
    """The first of each set of equal rows, if chance cannot explain that they are equal. Otherwise None."""
    variables = sampled_variables(data)
    continuous = _has_two_measurements(data)
    if continuous:
        if np.count_nonzero(np.diff(np.sort(data.numbers[0])) > 0) > (1 - LEAST_SHARE) * data.n_rows:
            return None
        few = np.nan_to_num(data.numbers[:GLANCE]).clip(-1e100, 1e100)
        keys = np.sort(sum(weight * values for weight, values in zip(np.pi ** -np.arange(GLANCE), few, strict=False)))
        if np.count_nonzero(np.diff(keys)) > (1 - LEAST_SHARE) * data.n_rows:
            return None
    elif _copies_share_no_factor(data):
        return None
    parts = pd.util.hash_array(values_of(data, variables).ravel() + 0.0, categorize=False).reshape(len(variables), -1)
    parts *= np.random.default_rng(0).integers(1 << 63, size=(len(parts), 1), dtype=np.uint64) | np.uint64(1)
    keys = parts.sum(axis=0)
    _, firsts, places, copies = np.unique(keys, return_index=True, return_inverse=True, return_counts=True)
    repeated = np.count_nonzero(copies > 1)
    if repeated < FEWEST_REPEATED or len(firsts) > (1 - LEAST_SHARE) * data.n_rows:
        return None
    if not _are_equal(data, firsts[places]):
        return None
    if len(firsts) >= 4 * FEWEST_REPEATED and (stack := int(np.gcd.reduce(copies))) > 1 and len(np.unique(copies)) > 1:
        ranked = np.argsort(places, kind="stable")  # a table of labels, stacked: its own repeats are kept
        return np.sort(ranked[::stack])
    # Chance makes rows that differ in one column commoner than rows that differ in none.
    near = max(len(firsts) - len(np.unique(keys[firsts] - part[firsts])) for part in parts)
    stacked = np.ptp(copies) == 0 and len(variables) > 2
    return np.sort(firsts) if (continuous or stacked) and near < BY_CHANCE * repeated else None


def _has_two_measurements(data: Dataset) -> bool:
    """Whether two continuous variables differ by more than their unit. One alone repeats by chance."""
    variables = [variable for variable in sampled_variables(data) if data.is_numeric[variable]]
    values = standardised(values_of(data, variables, slice(None, None, data.n_rows // 200 + 1)))
    return len(variables) > 1 and bool((np.abs(values @ values.T) < 0.9 * values.shape[1]).any())


def _copies_share_no_factor(data: Dataset) -> bool:
    """In a table of labels that was stacked, the count of every label is a multiple of the number of copies."""
    return int(np.gcd.reduce([count for codes in data.codes[:GLANCE] for count in np.bincount(codes)] or [1])) == 1


def _are_equal(data: Dataset, originals: Positions) -> bool:
    return np.array_equal(data.codes, data.codes[:, originals]) and np.array_equal(
        data.numbers, data.numbers[:, originals], equal_nan=True
    )
