"""Columns as statistics packages store them: codes with value labels, and a label for the variable."""

from collections.abc import Mapping, Sequence
from numbers import Real
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from fdrcore.data.column_types import missing_codes
from fdrcore.data.column_types.spelling import spell, tidy
from fdrcore.data.io.headers import distinct_names
from fdrcore.data.notes import Note, attach_codings, attach_descriptions, quoted


class Labelled(NamedTuple):
    name: str
    values: Any  # anything that makes a Series
    description: str | None = None
    value_labels: Mapping[Any, str] | None = None
    missing_ranges: Sequence[tuple[Any, Any]] = ()  # user-defined missing values, both ends included
    ordered: bool = False


def labelled_table(columns: Sequence[Labelled], notes: list[Note]) -> pd.DataFrame:
    names = distinct_names([tidy(column.name) for column in columns], notes)
    table = pd.DataFrame({name: _values(name, column, notes) for name, column in zip(names, columns, strict=True)})
    descriptions = {name: tidy(column.description or "") for name, column in zip(names, columns, strict=True)}
    attach_descriptions(table, {name: text for name, text in descriptions.items() if text not in ("", name)})
    coded = [name for name, column in zip(names, columns, strict=True) if _labels_numbers(column)]
    attach_codings(table, [name for name in coded if table[name].dtype == "category"])
    return table


def _labels_numbers(column: Labelled) -> bool:
    return any(not isinstance(code, str) for code in column.value_labels or ())


def _is_within(code: Any, ranges: Sequence[tuple[Any, Any]]) -> bool:
    """A column that is formatted as dates keeps its ranges as numbers."""
    return isinstance(code, str | Real) and any(low <= code <= high for low, high in ranges)


def _values(name: str, column: Labelled, notes: list[Note]) -> pd.Series:
    values, labels = pd.Series(column.values).infer_objects(), column.value_labels or {}
    if values.dtype.kind == "O" and not isinstance(values.dtype, pd.CategoricalDtype):
        values = values.mask(values == "")  # these programs have no missing value for text
    if not labels and not column.missing_ranges:
        return values

    def label(code: Any) -> str:
        return tidy(labels.get(code, "")) or (code if isinstance(code, str) else spell(code))

    counts = values.value_counts().sort_index()
    gaps = [code for code in counts.index if _is_within(code, column.missing_ranges)]
    if gaps:
        notes.append(Note(name, f"{quoted(map(label, gaps))} counted as missing, as the file declares."))
    counts = counts.drop(gaps)
    # Labels for a few codes only, such as the ends of a scale, leave the column its numbers.
    if counts.empty or counts[counts.index.isin(list(labels))].size < 0.75 * counts.size:
        return values.mask(values.isin(gaps))
    # A code such as -9 is easily left undeclared, and its label would hide it.
    if values.dtype.kind in "iuf" and (codes := missing_codes.codes_among(counts.index.to_numpy(np.float64))):
        notes.append(Note(name, f"{quoted(map(label, codes))} counted as missing, because its code stands apart."))
        counts = counts.drop(codes)
    categories = distinct_names(list(map(label, counts.index)), [])
    return pd.Series(pd.Categorical.from_codes(counts.index.get_indexer(values), categories, column.ordered))
