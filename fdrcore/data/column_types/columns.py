"""One column of a DataFrame, first as the numbers or labels that it holds and then as a variable."""

import re
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
from numpy.typing import NDArray

from fdrcore.data.choices import Kind
from fdrcore.data.column_types import roles
from fdrcore.data.column_types.cells import FEW, as_labels, as_numbers, is_padded
from fdrcore.data.column_types.spelling import spell
from fdrcore.data.notes import plural
from fdrcore.errors import InputError
from fdrcore.limits import MAX_LEVELS

SMALL_RANGE = 1 << 12
_ROW_NAMES = re.compile(r"row[ ._]?names?", re.IGNORECASE)  # as R and its packages export them


class LeftOut(Exception):
    """A column is no variable. The message completes "Left out: "."""


@dataclass
class Variable:
    kind: Kind
    labels: tuple[str, ...]
    values: NDArray[Any]  # float64 with NaN, or uint8 with MISSING
    may_be_unordered: bool = False  # whole numbers that may be mere codes


@dataclass
class LabelColumn:
    labels: list[str]
    places: NDArray[np.signedinteger]  # of each row's label; -1 for a gap
    ordered: bool = False
    declared: bool = False  # the labels came as a pandas category

    @property
    def counts(self) -> NDArray[np.intp]:
        return np.bincount(self.places[self.places >= 0], minlength=len(self.labels))

    def keeping(self, kept: Sequence[int]) -> "LabelColumn":
        """Only these labels, in this order. The others become gaps."""
        lookup = np.full(len(self.labels) + 1, -1, np.int32)
        lookup[list(kept)] = np.arange(len(kept))
        return LabelColumn([self.labels[old] for old in kept], lookup[self.places], self.ordered, self.declared)


@dataclass
class NumberColumn:
    """A row holds a value if its number is among `distinct`, so dropping one from there makes it a gap."""

    numbers: NDArray[Any]
    distinct: NDArray[np.float64] = field(init=False)
    counts: NDArray[np.intp] = field(init=False)
    dropped: list[float] = field(default_factory=list)

    def __post_init__(self) -> None:
        self._low = None
        if self.numbers.dtype.kind in "iu":
            low, high = int(self.numbers.min()), int(self.numbers.max())
            self._low = low if high - low < SMALL_RANGE and abs(low) < 2**53 else None
        if self._low is None:
            self.numbers = self.numbers.astype(np.float64, copy=False)
            distinct, counts = np.unique(self.numbers[~np.isnan(self.numbers)], return_counts=True)
        else:
            counts = np.bincount(self._offsets())
            distinct, counts = np.flatnonzero(counts) + float(self._low), counts[counts > 0]
        self.distinct, self.counts = distinct + 0.0, counts  # adding 0 turns -0 into 0

    def _offsets(self) -> NDArray[np.intp]:
        return np.subtract(self.numbers, self._low or 0, dtype=np.intp, casting="unsafe")

    @property
    def is_whole(self) -> bool:
        return self._low is not None or bool((self.distinct == np.rint(self.distinct)).all())

    def drop(self, codes: Sequence[float]) -> int:
        """Makes these numbers gaps, and says how many cells held them."""
        found = np.isin(self.distinct, codes)
        cells = int(self.counts[found].sum())
        self.dropped += self.distinct[found].tolist()
        self.distinct, self.counts = self.distinct[~found], self.counts[~found]
        return cells

    def as_floats(self) -> NDArray[np.float64]:
        values = self.numbers.astype(np.float64, copy=False)
        return np.where(np.isin(values, self.dropped), np.nan, values) if self.dropped else values

    def as_labels(self) -> LabelColumn:
        places: NDArray[np.signedinteger]
        if self._low is None:
            places = np.searchsorted(self.distinct, self.numbers)
            places[np.append(self.distinct, np.nan)[places] != self.numbers] = -1
        else:
            lookup = np.full(SMALL_RANGE, -1, np.int16)
            lookup[self.distinct.astype(np.int64) - self._low] = np.arange(len(self.distinct))
            places = lookup.take(self._offsets())
        return LabelColumn(list(map(spell, self.distinct.tolist())), places)


Column = NumberColumn | LabelColumn


def read_column(name: Hashable, series: pd.Series, kind: Kind | None, notes: list[str]) -> Column:
    """`kind` is what the user has asked for, whatever the column looks like."""
    if kind is None and _ROW_NAMES.fullmatch(str(name)):
        raise LeftOut("it holds the names of the rows")
    dtype = series.dtype
    column: Column
    if isinstance(dtype, pd.CategoricalDtype):
        labels = list(map(str, dtype.categories.tolist()))
        column = LabelColumn(labels, series.array.codes, bool(dtype.ordered), declared=True)
    elif dtype.kind in "iu" and kind != "numeric" and _exceeds_floats(series):
        column = _read_objects(series.astype("string"), kind, notes)
    elif dtype.kind in "iuf":
        plain = isinstance(dtype, np.dtype)
        column = NumberColumn(series.to_numpy() if plain else series.to_numpy(np.float64, na_value=np.nan))
    elif dtype.kind == "c":
        raise LeftOut("it holds complex numbers")
    elif dtype.kind == "m":
        column = NumberColumn(series.dt.total_seconds().to_numpy(np.float64, na_value=np.nan))
    else:
        column = _read_objects(series, kind, notes)
    if kind == "numeric" and isinstance(column, LabelColumn):
        column = _labels_to_numbers(name, column, notes)
    if isinstance(column, NumberColumn) and len(column.distinct) and np.isinf(column.distinct[[0, -1]]).any():
        notes.append(f"{plural(column.drop([-np.inf, np.inf]), 'infinite value')} counted as missing.")
    return column


def _exceeds_floats(integers: pd.Series) -> bool:
    return integers.dtype.itemsize == 8 and bool(np.abs(integers[:100].to_numpy(float, na_value=0)).max() >= 2**53)


def _read_objects(series: pd.Series, kind: Kind | None, notes: list[str]) -> Column:
    try:
        places, uniques = pd.factorize(series)
    except TypeError:
        raise LeftOut("it holds lists or other structures") from None
    values = uniques.tolist()
    if all(isinstance(value, Real) and not isinstance(value, bool) for value in values):
        return NumberColumn(np.array([*values, np.nan], np.float64)[places])
    texts, counts = list(map(str, values)), np.bincount(places + 1, minlength=len(values) + 1)[1:]
    if len(texts) > FEW and (numbers := as_numbers(pa.array(texts), counts)):
        column = NumberColumn(np.append(numbers.values, np.nan)[places])
        are_codes = numbers.spelled_twice and (kind == "categorical" or any(map(is_padded, numbers.spelled_twice)))
        # Text is categorical, unless it can only be numbers that a stray word has kept from being converted.
        if not are_codes and (
            not column.is_whole or roles.too_many_labels(len(texts), int(counts.sum())) or numbers.notes
        ):
            notes += ["Stored as text, but read as numbers.", *numbers.notes]
            return column
    if len(texts) > 20 * MAX_LEVELS:
        return LabelColumn(texts, places)
    labels, lookup, remarks = as_labels(texts, counts)
    if not roles.too_many_labels(len(labels), int(counts.sum())):
        notes += remarks
    return LabelColumn(labels, np.append(lookup, -1).astype(np.int16)[places])


def _labels_to_numbers(name: Hashable, column: LabelColumn, notes: list[str]) -> NumberColumn:
    numbers = as_numbers(pa.array(column.labels, pa.string()), column.counts, insist=True)
    assert numbers
    values, remarks = numbers.values, numbers.notes
    if roles.are_dates(column.labels):
        values, remarks = _days(name, column.labels), ["Read as a number of days."]
    elif np.isnan(values).all():
        if not column.ordered:
            raise InputError(f"{name!r} holds no numbers. Make it ordinal and give the order of its labels instead.")
        values, remarks = np.arange(len(values), dtype=np.float64), ["Its labels were numbered in their order."]
    notes += remarks
    return NumberColumn(np.append(values, np.nan)[column.places])


def _days(name: Hashable, texts: list[str]) -> NDArray[np.float64]:
    times = pd.to_datetime(pd.Index(texts), format="ISO8601", errors="coerce", utc=True)
    if times.hasnans:
        unclear = texts[int(times.isna().argmax())]
        raise InputError(f"{name!r} holds {unclear!r}. To use dates as numbers, write them like 2024-01-31.")
    return ((times - times.min()) / pd.Timedelta(days=1)).to_numpy(np.float64)


def coded(name: Hashable, column: LabelColumn, kind: Kind) -> Variable:
    if len(column.labels) > MAX_LEVELS:
        raise InputError(
            f"{name!r} has {len(column.labels):,} distinct values, and a category can have {MAX_LEVELS}. "
            "Leave it out, bin it, or merge its rare labels."
        )
    return Variable(kind, tuple(column.labels), column.places.astype(np.uint8))  # -1 wraps round to MISSING
