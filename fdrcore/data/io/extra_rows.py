"""Rows that are no observations: totals, summaries, remarks and repeated headers."""

import re
from collections.abc import Sequence
from typing import Any, TypeAlias

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from fdrcore.data.column_types.spelling import is_number
from fdrcore.data.io.headers import Row, filled, strangers
from fdrcore.data.notes import Note, plural

Values: TypeAlias = NDArray[Any] | pd.Categorical  # a column: numbers, or its texts as they were written
Mask = NDArray[np.bool_]

MOST_FOOTER_ROWS = 40
MOST_TOTALS = 0.2  # of the rows: more often than that, "Total" is a label
_TOTAL = r"(grand |sub[- ]?)?(totals?|totale|totaal|sum|gesamt|summe|итого|合计|合計):?"
_SUMMARY = re.compile(rf"{_TOTAL}|(mean|average|avg|median|mittelwert|moyenne):?", re.IGNORECASE)
# These can be names too, so they count only below a row that is plainly no observation.
_MAYBE_SUMMARY = re.compile(r"(n|count|min(imum)?|max(imum)?|s\.?[de]\.?m?|st(an)?d.*|var(iance)?|\d\d%):?", re.I)


def footer_start(tail: Sequence[Row], sample: Sequence[Row], width: int) -> int:
    """Where the table ends among the last rows of a file. `sample` holds its first rows of values."""
    start, undecided = len(tail), False
    for place, row in reversed(list(enumerate(tail))):
        column, text = next(((column, cell.strip()) for column, cell in enumerate(row) if cell.strip()), (0, ""))
        is_value = is_number(text) and not _MAYBE_SUMMARY.fullmatch(text)
        if not filled(row):
            start, undecided = place, False
        elif is_value or sum(other[column : column + 1] == [text] for other in sample) > 1:
            break
        elif _SUMMARY.fullmatch(text) or (filled(row) == 1 and (width > 2 or len(row) == 1) and not undecided):
            start, undecided = place, False
        elif _MAYBE_SUMMARY.fullmatch(text) or _fits_nowhere(row, sample):
            undecided = True
        else:
            break
    return start


def _fits_nowhere(row: Row, sample: Sequence[Row]) -> bool:
    among_numbers, among_labels = strangers(row, sample)
    return all(among_numbers or among_labels) and (any(among_numbers + among_labels) or filled(row) == 1)


def without_inner_rows(values: list[Values], names: Row, notes: list[Note]) -> list[Values]:
    for found, reason in ((_repeated_headers, "that repeated the header"), (_totals, "of totals within the table")):
        if (rows := found(values, names)) is not None:
            notes.append(Note(None, f"Skipped {plural(int(rows.sum()), 'row')} {reason}."))
            values = [column[~rows] for column in values]
    return values


def _repeated_headers(values: list[Values], names: Row) -> Mask | None:
    """Files that were joined end to end repeat their header. Names that are values elsewhere prove nothing."""
    if not all(isinstance(column, pd.Categorical) for column in values) or all(map(is_number, filter(None, names))):
        return None
    repeats, most = np.ones(len(values[0]), bool), 0
    for name, column in zip(names[::-1], values[::-1], strict=True):
        matches = np.asarray(column == name)
        repeats, most = matches & repeats, max(most, matches.sum() * bool(name))
        if not repeats.any():
            return None
    return repeats if repeats.sum() == most else None


def _totals(values: list[Values], _: Row) -> Mask | None:
    first = values[0]
    if not isinstance(first, pd.Categorical) or not len(first):
        return None
    totals = np.asarray(first.categories.str.fullmatch(rf"\s*({_TOTAL})\s*", case=False))[first.codes]
    return totals if 0 < totals.mean() <= MOST_TOTALS else None
